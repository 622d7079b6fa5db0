pzsim_add_tests(guarding SOURCES policies_test.cpp trap_entry_test.cpp LIBRARIES pzsim_tables)

file(GLOB arg_SOURCES CONFIGURE_DEPENDS *.c)
tidy_guest_sources(guarding-tests)
