# Which jobs of matrix.yaml a change needs. Any other path needs them all. See docs/ci-changes.md.
projects:
  product:
    name: The program and the harness
    include_regexes: [src/, include/nvbench/]

  manual:
    name: The manual, whose commands the tests run
    include_regexes: [docs/, 'README\.md$']

  toolkit:
    name: Kernels, tests and benchmarks
    matrix_project: toolkit
    include_regexes: [kernels/, include/photofinish/, tests/, benchmarks/, action/, 'action\.yml$']
    full_dependencies: [product, demo, manual]

  demo:
    name: The demo
    matrix_project: demo
    include_regexes: [examples/, scripts/demo, 'scripts/scratch_project\.py$']
    lite_dependencies: [product]

ignore_regexes: [LICENSE$]
