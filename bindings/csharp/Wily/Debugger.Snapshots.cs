using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>A name, a reading, and whether it is live: a copy of a <see cref="WilyDebugRow"/>.</summary>
    public sealed class DebugRow
    {
        internal DebugRow(WilyDebugRow from)
        {
            Section = from.Section;
            Kind = from.Kind;
            Name = from.Name.ToString();
            Value = from.Value.ToString();
            Detail = from.Detail.ToString();
            IsActive = from.IsActive;
            Depth = (int)from.Depth;
            Node = from.Node != WILY_NO_NODE ? from.Node : (uint?)null;
            Parent = from.Parent != WILY_NO_NODE ? from.Parent : (uint?)null;
            Entity = from.HasEntity ? from.Entity : (ulong?)null;
            Number = !float.IsNaN(from.Number) ? from.Number : (float?)null;
            Input = !float.IsNaN(from.Input) ? from.Input : (float?)null;
            X = !float.IsNaN(from.X) ? from.X : (float?)null;
        }

        public WilySections Section { get; }
        public WilyRowKind Kind { get; }
        public string Name { get; }
        public string Value { get; }
        public string Detail { get; }
        public bool IsActive { get; }
        public int Depth { get; }
        public uint? Node { get; }
        public uint? Parent { get; }
        public ulong? Entity { get; }
        public float? Number { get; }
        public float? Input { get; }
        public float? X { get; }
    }

    /// <summary>What one agent is doing, and why: a copy of a <see cref="WilyAgentSnapshot"/>.</summary>
    public sealed unsafe class AgentSnapshot
    {
        internal AgentSnapshot(WilyAgentSnapshot from)
        {
            Agent = from.Agent;
            Entity = from.Entity;
            Name = from.Name.ToString();
            Brain = from.Brain.ToString();
            Action = from.Action.ToString();
            Status = from.Status;
            Tick = from.Tick;
            TimeMicros = from.TimeMicros;
            Rows = Buffers.Collect(from.RowCount, place => new DebugRow(from.Rows[place]));
        }

        public WilyAgent Agent { get; }
        public ulong Entity { get; }
        public string Name { get; }
        public string Brain { get; }
        public string Action { get; }
        public WilyAgentStatus Status { get; }
        public ulong Tick { get; }
        public ulong TimeMicros { get; }
        public IReadOnlyList<DebugRow> Rows { get; }
    }

    public sealed partial class Debugger
    {
        public AgentSnapshot Capture(WilyAgent agent, WilySections sections = WilySections.All)
        {
            using (world.Hold())
            {
                wily_snapshot_capture(world, agent, sections, out WilyAgentSnapshot snapshot).OrThrow();
                return new AgentSnapshot(snapshot);
            }
        }
    }
}
