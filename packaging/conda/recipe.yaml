# Builds a conda package of this checkout:
#   rattler-build build --recipe packaging/conda --channel conda-forge --output-dir build-conda
package:
  name: warpwatch
  version: 0.2.0

source:
  path: ../..

build:
  script:
    - cmake -S . -B build $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ stdlib('c') }}
    - cmake >=3.22
    - make
    - pkg-config
    - nodejs >=18
  host:
    - libsqlite >=3.37
    - jansson >=2.13
    - libmicrohttpd >=0.9.75
    - libcurl >=7.66
    - zlib # libcurl's pkg-config file refers to it

tests:
  - script:
      - warpwatch-bench -d host -b rle_encode --quick --rounds 1 --commit test
      - warpwatch query "SELECT count(*) FROM results"

about:
  summary: GPU benchmark harness and regression service
  license: Apache-2.0
  license_file: LICENSE
