find_package(Catch2 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(flatproof_tests ${sources})
target_include_directories(flatproof_tests PRIVATE ${PROJECT_SOURCE_DIR})
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(flatproof_tests PRIVATE flatproof_delivery flatproof_targets Catch2::Catch2 rapidcheck PkgConfig::hwy
                      PkgConfig::re2 PkgConfig::httplib OpenSSL::SSL nlohmann_json::nlohmann_json)
# The tests' own code is not worth the optimiser's time.
target_compile_options(flatproof_tests PRIVATE -O0)
add_dependencies(flatproof_tests flatproof)
target_compile_definitions(flatproof_tests PRIVATE FLATPROOF_PROGRAM="$<TARGET_FILE:flatproof>")

# Built here to be linted and run on each change; cli/install_test.py builds it as a user does.
add_executable(check_file ${PROJECT_SOURCE_DIR}/examples/check_file/main.cpp)
target_link_libraries(check_file PRIVATE flatproof::engine)
add_test(NAME example COMMAND check_file rules/journal.toml fixtures/journal/broken.psv
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "broken.psv:4: REQUIRED: .*\n1 ready, 2 waiting\n$")

foreach(test reports/page reports/schemas cli/package)
  cmake_path(GET test FILENAME name)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FLATPROOF_BUILD=${PROJECT_BINARY_DIR})
endforeach()

include(Catch)
catch_discover_tests(flatproof_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
