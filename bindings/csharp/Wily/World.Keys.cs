using System;
using static Wily.Native;

namespace Wily
{
    // Each bulk call reads the first `count` elements, or by default all, so that a game can reuse its arrays.
    public sealed unsafe partial class World
    {
        public void Set(Owner owner, WilyKey key, WilyValue value) =>
            wily_key_set(Handle, owner.Id, key, &value).OrThrow();
        public void Clear(Owner owner, WilyKey key) => wily_key_clear(Handle, owner.Id, key).OrThrow();
        public void Fire(Owner owner, WilyKey key) => wily_key_fire(Handle, owner.Id, key).OrThrow();

        public WilyValue Get(Owner owner, WilyKey key)
        {
            wily_key_get(Handle, owner.Id, key, out WilyValue value).OrThrow();
            return value;
        }

        public void SetMany(WilyWrite[] writes, int? count = null)
        {
            fixed (WilyWrite* first = writes) wily_key_set_many(Handle, first, Buffers.Count(writes, count)).OrThrow();
        }

        public void SetFloats(WilyKey key, WilyAgent[] agents, float[] values, int? count = null)
        {
            fixed (WilyAgent* whose = agents)
            fixed (float* first = values)
                wily_key_set_floats(Handle, key, whose, first, Buffers.Count(agents, values, count)).OrThrow();
        }

        public void SetInts(WilyKey key, WilyAgent[] agents, int[] values, int? count = null)
        {
            fixed (WilyAgent* whose = agents)
            fixed (int* first = values)
                wily_key_set_ints(Handle, key, whose, first, Buffers.Count(agents, values, count)).OrThrow();
        }

        public void SetBools(WilyKey key, WilyAgent[] agents, WilyBool[] values, int? count = null)
        {
            fixed (WilyAgent* whose = agents)
            fixed (WilyBool* first = values)
                wily_key_set_bools(Handle, key, whose, first, Buffers.Count(agents, values, count)).OrThrow();
        }
    }
}
