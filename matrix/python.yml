# Each Python comes from conda-forge, whatever the OS. It has `conda` requirements, and may have `optional_libraries`.
"3.12":
  conda: [python=3.12, pip, setuptools<80, wheel]
  optional_libraries: display
"3.10":
  conda:
    - python=3.10
    - pip
    # PyTorch's extension builder imports pkg_resources.packaging, which setuptools 70 removed.
    - setuptools<70
    - wheel
  optional_libraries: display
"3.8":
  conda:
    - python=3.8
    - pip
    # Up to PyTorch 1.10, torch.utils.tensorboard needs the distutils of setuptools 59.5 or older.
    - setuptools<=59.5.0
    - wheel
  optional_libraries: display
"3.7":
  conda: [python=3.7, pip, setuptools<=59.5.0, wheel]
  optional_libraries: display
"3.6":
  conda: [python=3.6, pip, setuptools, wheel]
  optional_libraries: display
"3.4":
  # conda-forge offers it a later pip, which needs Python 3.5.
  conda: [python=3.4, pip<19.2, setuptools, wheel]
  optional_libraries: display
