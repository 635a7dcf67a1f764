#pragma warning disable 8625 // Null is meant, and Mono's compiler has no `?` to say so.

using System;
using static Wily.Native;

namespace Wily
{
    // A `field` is a place in LibraryView.Fields.
    public sealed unsafe partial class World
    {
        public void SetList(Owner owner, WilyKey key, WilyCandidate[] candidates, int? count = null)
        {
            fixed (WilyCandidate* first = candidates)
                wily_key_set_list(Handle, owner.Id, key, first, Buffers.Count(candidates, count)).OrThrow();
        }

        public WilyCandidate[] List(Owner owner, WilyKey key) => Buffers.Copy<WilyCandidate>(
            (void* buffer, UIntPtr capacity, out UIntPtr count) =>
                wily_key_copy_list(Handle, owner.Id, key, (WilyCandidate*)buffer, capacity, out count));

        /// <summary><paramref name="rows"/> has a value for each field of each candidate.</summary>
        public void SetListWithFields(Owner owner, WilyKey key, WilyCandidate[] candidates, WilyValue[] rows,
            int? count = null, int? valueCount = null)
        {
            UIntPtr listed = Buffers.Count(candidates, count), values = Buffers.Count(rows, valueCount);
            fixed (WilyCandidate* first = candidates)
            fixed (WilyValue* fields = rows)
                wily_key_set_list_with_fields(Handle, owner.Id, key, first, listed, fields, values).OrThrow();
        }

        public WilyValue[] ListFields(Owner owner, WilyKey key) => Buffers.Copy<WilyValue>(
            (void* buffer, UIntPtr capacity, out UIntPtr count) =>
                wily_key_copy_list_fields(Handle, owner.Id, key, (WilyValue*)buffer, capacity, out count));

        /// <summary>Adds or replaces one candidate. Fields beyond those given have their starting values.</summary>
        public void PutCandidate(Owner owner, WilyKey key, ulong entity, WilyVec3 position, WilyValue[] fields = null)
        {
            fixed (WilyValue* first = fields)
                wily_candidate_put(Handle, owner.Id, key, entity, position, first, Buffers.Count(fields, null)).OrThrow();
        }

        public void MoveCandidate(Owner owner, WilyKey key, ulong entity, WilyVec3 position) =>
            wily_candidate_move(Handle, owner.Id, key, entity, position).OrThrow();

        public void SetCandidateField(Owner owner, WilyKey key, ulong entity, int field, WilyValue value) =>
            wily_candidate_set_field(Handle, owner.Id, key, entity, unchecked((uint)field), &value).OrThrow();

        public WilyValue CandidateField(Owner owner, WilyKey key, ulong entity, int field)
        {
            wily_candidate_get_field(Handle, owner.Id, key, entity, unchecked((uint)field), out WilyValue value).OrThrow();
            return value;
        }

        /// <summary>False if it was not there, which is no error.</summary>
        public bool RemoveCandidate(Owner owner, WilyKey key, ulong entity) =>
            Flag(wily_candidate_remove(Handle, owner.Id, key, entity, out WilyBool was), was);
    }
}
