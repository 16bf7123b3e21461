# Everything that scripts/validate and scripts/test need, for systems without Debian's packages.
name: ulpgate
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - cli11
  - cmake
  - cxx-compiler
  - eigen
  - fmt
  - libboost-devel
  - libhwy
  - libzip
  - mpfr
  - ninja
  - nlohmann_json
  - numpy
  - pkg-config
  - pugixml
  - tomlplusplus
  - xxhash
