// Words that Unreal defines as macros. Here each breaks whatever uses it.

#undef TEXT
#undef PI
#define TEXT @
#define PI @
#define HALF_PI @
#define BIG_NUMBER @
#define SMALL_NUMBER @
#define DELTA @
#define FORCEINLINE_DEBUGGABLE @
#define check @
#define checkf @
#define ensure @
#define ensureMsgf @
#define unimplemented @
#define verify @
#define verifyf @
