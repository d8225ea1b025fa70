# What `find_package(flatproof)` reads. The libraries are static, so a user links to all that they use.
include(CMakeFindDependencyMacro)
foreach(flatproof_needs absl CURL fmt Iconv LibXml2 nlohmann_json OpenSSL PkgConfig simdjson SQLite3 TBB Threads ZLIB)
  find_dependency(${flatproof_needs})
endforeach()

pkg_check_modules(hwy QUIET IMPORTED_TARGET libhwy)
pkg_check_modules(re2 QUIET IMPORTED_TARGET re2)
pkg_check_modules(toml QUIET IMPORTED_TARGET tomlplusplus)
pkg_check_modules(httplib QUIET IMPORTED_TARGET cpp-httplib)
foreach(flatproof_needs hwy re2 toml httplib)
  if(NOT TARGET PkgConfig::${flatproof_needs})
    set(flatproof_FOUND FALSE)
    set(flatproof_NOT_FOUND_MESSAGE "pkg-config does not find the library ${flatproof_needs}")
    return()
  endif()
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/flatproofTargets.cmake)
