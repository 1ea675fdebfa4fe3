# The operating systems that images and toolchains stand on, by ID and VERSION_ID of /etc/os-release.
#   image          its official base image
#   bootstrap      its Debian suite, for `setup --bootstrap`
#   glibc          decides which packages fit (default 2.17)
#   tools_os       the OS on which downloads run, if its Python is older than 3.10
#   conda_ccache   conda requirements for another ccache, if its own is too old
debian12:
  image: debian:12-slim
  glibc: "2.36"
  bootstrap: bookworm
ubuntu18.04:
  image: ubuntu:18.04
  glibc: "2.27"
  tools_os: ubuntu22.04
  conda_ccache: [ccache]
ubuntu20.04:
  image: ubuntu:20.04
  glibc: "2.31"
  tools_os: ubuntu22.04
  conda_ccache: [ccache]
ubuntu22.04:
  image: ubuntu:22.04
  glibc: "2.35"
