#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : pz_assertion_failed(#condition, __FILE__, __LINE__))
#endif
#define static_assert _Static_assert

__attribute__((noreturn)) void pz_assertion_failed(const char* condition, const char* file, int line);
