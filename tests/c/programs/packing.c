// Prints the alignment of every struct and the offset of every field, under the host's `#pragma pack(PACK)`.

#include <stdio.h>

#define PRAGMA(text) _Pragma(#text)
#define SET_PACKING(bytes) PRAGMA(pack(bytes))

SET_PACKING(PACK)
#include <wily.h>

struct Hosts {
    uint64_t field;
};

#define STRUCT(type) printf(#type " %d\n", (int)__alignof__(type));
#define FIELD(type, field) printf("  " #field " %d\n", (int)offsetof(type, field));

int main(void) {
#include "fields.inc"
    // The header has given the host its packing back.
    return __alignof__(struct Hosts) != PACK;
}
