find_package(Catch2 2 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(flatproof_tests ${sources})
target_include_directories(flatproof_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(flatproof_tests PRIVATE FLATPROOF_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(flatproof_tests PRIVATE flatproof_delivery Catch2::Catch2 rapidcheck PkgConfig::hwy
                      PkgConfig::re2 PkgConfig::httplib OpenSSL::SSL nlohmann_json::nlohmann_json)
# The tests' own code is not worth the optimiser's time.
target_compile_options(flatproof_tests PRIVATE -O0)
add_dependencies(flatproof_tests flatproof)
target_compile_definitions(flatproof_tests PRIVATE FLATPROOF_PROGRAM="$<TARGET_FILE:flatproof>")

foreach(test reports/schemas cli/package)
  cmake_path(GET test FILENAME name)
  add_test(NAME ${name} COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${test}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT FLATPROOF_BUILD=${PROJECT_BINARY_DIR})
endforeach()

include(Catch)
catch_discover_tests(flatproof_tests PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:")
