using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>Something sensed or remembered: a copy of a <see cref="WilyPerceivedTarget"/>.</summary>
    public sealed class PerceivedTarget
    {
        internal PerceivedTarget(WilyPerceivedTarget from)
        {
            Entity = from.Entity;
            Position = from.Position;
            Sense = from.Sense;
            SenseName = from.SenseName.ToString();
            Age = from.Age;
            Strength = from.Strength;
            IsSensed = from.IsSensed;
            IsVisible = from.IsVisible;
            IsChosen = from.IsChosen;
        }

        public ulong Entity { get; }
        public WilyVec3 Position { get; }
        public WilySenseKind Sense { get; }
        public string SenseName { get; }
        public double Age { get; }
        public float Strength { get; }
        public bool IsSensed { get; }
        public bool IsVisible { get; }
        public bool IsChosen { get; }
    }

    /// <summary>How far one sense reaches: a copy of a <see cref="WilySenseShape"/>.</summary>
    public sealed class SenseShape
    {
        internal SenseShape(WilySenseShape from)
        {
            Name = from.Name.ToString();
            Kind = from.Kind;
            Radius = from.Radius >= 0 ? from.Radius : (float?)null;
            LoseRadius = from.LoseRadius >= 0 ? from.LoseRadius : (float?)null;
            FullAngle = from.FullAngle >= 0 ? from.FullAngle : (float?)null;
            HoldsTarget = from.HoldsTarget;
        }

        public string Name { get; }
        public WilySenseKind Kind { get; }
        public float? Radius { get; }
        public float? LoseRadius { get; }
        public float? FullAngle { get; }
        public bool HoldsTarget { get; }
    }

    /// <summary>What one agent's senses have found: a copy of a <see cref="WilyPerception"/>.</summary>
    public sealed unsafe class Perception
    {
        internal Perception(WilyPerception from)
        {
            Profile = from.Profile.ToString();
            Targets = Buffers.Collect(from.TargetCount, place => new PerceivedTarget(from.Targets[place]));
            Shapes = Buffers.Collect(from.ShapeCount, place => new SenseShape(from.Shapes[place]));
            Obscured = Buffers.Collect(from.ObscuredCount, place => from.Obscured[place]);
        }

        public string Profile { get; }
        public IReadOnlyList<PerceivedTarget> Targets { get; }
        public IReadOnlyList<SenseShape> Shapes { get; }
        public IReadOnlyList<ulong> Obscured { get; }
    }

    public sealed unsafe partial class World
    {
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

        /// <summary>False if the agent did not know of the target.</summary>
        public bool Forget(WilyAgent agent, ulong target) =>
            Flag(wily_agent_forget(Handle, agent, target, out WilyBool was), was);

        public void SetPoses(WilyPose[] poses, int? count = null)
        {
            fixed (WilyPose* first = poses) wily_entity_set_poses(Handle, first, Buffers.Count(poses, count)).OrThrow();
        }

        public void SetFocus(WilyVec3[] points, int? count = null)
        {
            fixed (WilyVec3* first = points)
                wily_world_set_focus(Handle, first, Buffers.Count(points, count)).OrThrow();
        }

        public WilyEntityInfo EntityInfo(ulong entity)
        {
            wily_entity_get_info(Handle, entity, out WilyEntityInfo info).OrThrow();
            return info;
        }

        /// <summary>All of it is empty for an agent with no senses.</summary>
        public Perception Perception(WilyAgent agent)
        {
            using (Handle.Hold())
            {
                wily_agent_get_perception(Handle, agent, out WilyPerception perception).OrThrow();
                return new Perception(perception);
            }
        }
    }
}
