// Never compiles: the error is Rust's name for what this compiler builds, with these flags. RustTarget.cmake reads it.
// An error gets through where a string in the object does not, as under link-time optimisation.

#if defined(_M_ARM64EC)
#define IS_ARM64EC 1
#elif (defined(__x86_64__) && !defined(__ILP32__)) || defined(_M_X64)
#define IS_X64 1
#elif defined(__i386__) || defined(_M_IX86)
#define IS_X86 1
#elif (defined(__aarch64__) && !defined(__ILP32__)) || defined(_M_ARM64)
#define IS_ARM64 1
#elif defined(__arm__) && __ARM_ARCH >= 7
#define IS_ARMV7 1
#endif

// musl has no macro, but it has a header that the other C libraries lack.
#ifdef __has_include
#if __has_include(<bits/alltypes.h>)
#define IS_MUSL 1
#endif
#endif

#if defined(_MSC_VER)
#if IS_X64
#error rust_target x86_64-pc-windows-msvc
#elif IS_X86
#error rust_target i686-pc-windows-msvc
#elif IS_ARM64
#error rust_target aarch64-pc-windows-msvc
#elif IS_ARM64EC
#error rust_target arm64ec-pc-windows-msvc
#endif

#elif defined(__MINGW32__)
#if IS_X64
#error rust_target x86_64-pc-windows-gnu
#elif IS_X86
#error rust_target i686-pc-windows-gnu
#elif IS_ARM64
#error rust_target aarch64-pc-windows-gnullvm
#endif

#elif defined(__ENVIRONMENT_MAC_OS_X_VERSION_MIN_REQUIRED__)
#if IS_X64
#error rust_target x86_64-apple-darwin
#elif IS_ARM64
#error rust_target aarch64-apple-darwin
#endif

#elif defined(__ENVIRONMENT_IPHONE_OS_VERSION_MIN_REQUIRED__)
#if IS_X64 && __is_target_environment(macabi)
#error rust_target x86_64-apple-ios-macabi
#elif IS_ARM64 && __is_target_environment(macabi)
#error rust_target aarch64-apple-ios-macabi
#elif IS_X64
#error rust_target x86_64-apple-ios
#elif IS_ARM64 && __is_target_environment(simulator)
#error rust_target aarch64-apple-ios-sim
#elif IS_ARM64
#error rust_target aarch64-apple-ios
#endif

#elif defined(__ANDROID__)
#if IS_X64
#error rust_target x86_64-linux-android
#elif IS_X86
#error rust_target i686-linux-android
#elif IS_ARM64
#error rust_target aarch64-linux-android
#elif IS_ARMV7
#error rust_target armv7-linux-androideabi
#endif

#elif defined(__EMSCRIPTEN__) && defined(__wasm32__)
#error rust_target wasm32-unknown-emscripten

#elif defined(__linux__) && IS_MUSL
#if IS_X64
#error rust_target x86_64-unknown-linux-musl
#elif IS_ARM64
#error rust_target aarch64-unknown-linux-musl
#endif

#elif defined(__linux__)
#if IS_X64
#error rust_target x86_64-unknown-linux-gnu
#elif IS_X86
#error rust_target i686-unknown-linux-gnu
#elif IS_ARM64
#error rust_target aarch64-unknown-linux-gnu
#elif IS_ARMV7 && defined(__ARM_PCS_VFP)
#error rust_target armv7-unknown-linux-gnueabihf
#endif
#endif

#error This system has no line above.
