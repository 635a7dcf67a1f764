using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>A breakpoint that is set: a copy of a <see cref="WilyBreakpointInfo"/>.</summary>
    public sealed class BreakpointInfo
    {
        internal BreakpointInfo(WilyBreakpointInfo from)
        {
            Id = from.Id;
            Agent = from.Agent;
            Brain = from.Brain.ToString();
            Path = from.Path.ToString();
            Condition = from.Condition.ToString();
            Node = from.Node;
        }

        public WilyBreakpoint Id { get; }
        public WilyAgent Agent { get; }
        public string Brain { get; }
        public string Path { get; }
        public string Condition { get; }
        public uint Node { get; }
    }

    /// <summary>An agent that is held: a copy of a <see cref="WilyBreakpointHit"/>.</summary>
    public sealed class BreakpointHit
    {
        internal BreakpointHit(WilyBreakpointHit from)
        {
            Agent = from.Agent;
            Name = from.Name.ToString();
            Brain = from.Brain.ToString();
            Path = from.Path.ToString();
            Node = from.Node;
        }

        public WilyAgent Agent { get; }
        public string Name { get; }
        public string Brain { get; }
        public string Path { get; }
        public uint Node { get; }
    }

    /// <summary>The breakpoints, and whom they hold: a copy of a <see cref="WilyBreakpoints"/>.</summary>
    public sealed unsafe class Breakpoints
    {
        internal Breakpoints(WilyBreakpoints from)
        {
            Items = Buffers.Collect(from.Count, place => new BreakpointInfo(from.Items[place]));
            Hits = Buffers.Collect(from.HitCount, place => new BreakpointHit(from.Hits[place]));
            Held = from.Held;
        }

        public IReadOnlyList<BreakpointInfo> Items { get; }
        public IReadOnlyList<BreakpointHit> Hits { get; }
        public ulong Held { get; }
    }

    // An agent of None is every agent.
    public sealed partial class Debugger
    {
        public WilyBreakpoint SetBreakpoint(string brain, string node, WilyAgent agent = WilyAgent.None,
            string condition = "")
        {
            using (var texts = new TextScope())
            {
                wily_breakpoint_set(world, texts.Add(brain), texts.Add(node), agent, texts.Add(condition),
                    out WilyBreakpoint id).OrThrow();
                return id;
            }
        }

        public void ClearBreakpoint(WilyBreakpoint id) => wily_breakpoint_clear(world, id).OrThrow();
        public void Resume(WilyAgent agent = WilyAgent.None) => wily_breakpoint_resume(world, agent).OrThrow();

        public Breakpoints Breakpoints()
        {
            using (world.Hold())
            {
                wily_breakpoint_get_all(world, out WilyBreakpoints all).OrThrow();
                return new Breakpoints(all);
            }
        }
    }
}
