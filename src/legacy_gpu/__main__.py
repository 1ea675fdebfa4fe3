from legacy_gpu.program import main

main()
