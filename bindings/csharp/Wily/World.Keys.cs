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

        public void SetList(Owner owner, WilyKey key, WilyCandidate[] candidates, int? count = null)
        {
            fixed (WilyCandidate* first = candidates)
                wily_key_set_list(Handle, owner.Id, key, first, Buffers.Count(candidates, count)).OrThrow();
        }

        public WilyCandidate[] List(Owner owner, WilyKey key) => Buffers.Copy<WilyCandidate>(
            (void* buffer, UIntPtr capacity, out UIntPtr count) =>
                wily_key_copy_list(Handle, owner.Id, key, (WilyCandidate*)buffer, capacity, out count));

        public void SetSenses(WilyAgent agent, WilySenses senses) =>
            wily_agent_set_senses(Handle, agent, senses).OrThrow();
        public void SetPose(ulong entity, WilyVec3 position, WilyVec3 facing) =>
            wily_entity_set_pose(Handle, entity, position, facing).OrThrow();
        public void SetTeam(ulong entity, WilyTeam team) => wily_entity_set_team(Handle, entity, team).OrThrow();
        public void SetVisible(ulong entity, bool visible) =>
            wily_entity_set_visible(Handle, entity, visible).OrThrow();
        public void RemoveEntity(ulong entity) => wily_entity_remove(Handle, entity).OrThrow();
        public void MakeNoise(ulong source, WilyVec3 position, float loudness, float range) =>
            wily_entity_make_noise(Handle, source, position, loudness, range).OrThrow();
        public void ReportDamage(ulong source, ulong victim, float amount) =>
            wily_entity_report_damage(Handle, source, victim, amount).OrThrow();

        public void SetPoses(WilyPose[] poses, int? count = null)
        {
            fixed (WilyPose* first = poses) wily_entity_set_poses(Handle, first, Buffers.Count(poses, count)).OrThrow();
        }

        public void SetFocus(WilyVec3[] points, int? count = null)
        {
            fixed (WilyVec3* first = points)
                wily_world_set_focus(Handle, first, Buffers.Count(points, count)).OrThrow();
        }
    }
}
