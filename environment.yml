# Everything that a build needs, for systems without Debian's packages.
name: novikoff
channels:
  - conda-forge
dependencies:
  - gxx>=16
  - cmake>=4.4
  - ninja
  - libhwy
  - fmt
  - fast_float
  - nlohmann_json
  - gmp
  - libutf8proc
  - zlib
  - bzip2
  - xz
  - zstd
  - libzip
  - pugixml
  - libiconv
  - cli11
  - gtest
  - python>=3.11
  - pip
