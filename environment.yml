# Everything that building and testing warpwatch needs, on any Linux and without root:
#   micromamba create -f environment.yml && micromamba activate warpwatch
name: warpwatch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cmake >=3.22
  - make
  - pkg-config
  - git
  - nodejs >=18
  - sqlite >=3.37
  - jansson >=2.13
  - libmicrohttpd >=0.9.75
  - libcurl >=7.66
  # For the tests.
  - cxx-compiler
  - benchmark
  - cmocka
  - jq
