# The install component `program`, and the Debian package of it.
include(GNUInstallDirs)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

# Installs what `flatproof COMMAND` prints.
function(install_printed command name folder)
  set(printed ${PROJECT_BINARY_DIR}/generated/${name})
  add_custom_command(OUTPUT ${printed} COMMAND flatproof ${command} > ${printed} DEPENDS flatproof)
  add_custom_target(printed_${command} ALL DEPENDS ${printed})
  install(FILES ${printed} DESTINATION ${folder})
endfunction()

# Debian 12 has an older C++ library than the compiler's, and the package must run there.
if(NOT FLATPROOF_SANITIZE)
  target_link_options(flatproof PRIVATE -static-libstdc++)
  target_link_options(flatproof-deliver PRIVATE -static-libstdc++)
endif()

install(TARGETS flatproof flatproof-deliver)
install_printed(man flatproof.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_printed(completion flatproof ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY reports/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/flatproof)
install(DIRECTORY docs layouts rules fixtures TYPE DOC)
install(DIRECTORY examples/tutorial DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
install(FILES README.md CHANGELOG.md TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} program /)
set(CPACK_PACKAGE_CONTACT "flatproof maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checks flat files, their layouts, rules and readers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Names the cause of each fault in a delimited or fixed-width file,
and rehearses its load against a mock Workday.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, git")
set(CPACK_STRIP_FILES ON)
include(CPack)
