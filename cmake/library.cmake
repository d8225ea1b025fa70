# The install component `library`: the folders of `checker`, as a CMake package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# Offers flatproof_NAME as flatproof::NAME.
function(export_library name)
  add_library(flatproof::${name} ALIAS flatproof_${name})
  set_target_properties(flatproof_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(flatproof_${name} INTERFACE cxx_std_23)
  install(TARGETS flatproof_${name} EXPORT flatproofTargets COMPONENT library
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/flatproof)
endfunction()

install(DIRECTORY checker/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/flatproof COMPONENT library
        FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY examples/check_file DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples COMPONENT library)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/flatproof)
set(version_file ${PROJECT_BINARY_DIR}/generated/flatproofConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)
install(FILES cmake/flatproofConfig.cmake ${version_file} DESTINATION ${package_folder} COMPONENT library)
install(EXPORT flatproofTargets NAMESPACE flatproof:: DESTINATION ${package_folder} COMPONENT library)
