# Everything that building and testing warpwatch needs, on any Linux and without root:
#   micromamba create -f environment.yml && micromamba activate warpwatch
name: warpwatch
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - gcc <13 # nvcc 12.0 accepts no newer one, and builds the cub peer with it
  - binutils
  - cmake >=3.22
  - make
  - pkg-config
  - git
  - nodejs >=18
  - sqlite >=3.37
  - jansson >=2.13
  - libmicrohttpd >=0.9.75
  - libcurl >=7.66
  - zlib # libcurl's pkg-config file refers to it
  # For the tests.
  - cxx-compiler
  - benchmark
  - cmocka
  - jq
