using System;
using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>An action that has not ended: a copy of a <see cref="WilyRunningAction"/>.</summary>
    public sealed unsafe class RunningAction
    {
        internal RunningAction(WilyRunningAction from)
        {
            Agent = from.Agent;
            Ticket = from.Ticket;
            Action = from.Action;
            Arguments = Buffers.Collect(from.ArgumentCount, place => from.Arguments[place]);
            Node = from.Node;
        }

        public WilyAgent Agent { get; }
        public WilyTicket Ticket { get; }
        public WilyAction Action { get; }
        public IReadOnlyList<WilyValue> Arguments { get; }
        public uint Node { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>Adds an agent for one of the game's entities. The name is for the debugger and the log.</summary>
        public WilyAgent Spawn(WilyBrain brain, ulong entity, string name = "")
        {
            using (var texts = new TextScope())
            {
                wily_agent_spawn(Handle, brain, entity, texts.Add(name), out WilyAgent agent).OrThrow();
                return agent;
            }
        }

        public void Despawn(WilyAgent agent) => wily_agent_despawn(Handle, agent).OrThrow();
        public bool Contains(WilyAgent agent) => Flag(wily_world_contains(Handle, agent, out WilyBool exists), exists);

        /// <summary>
        /// Copies every agent into the array, which is replaced if it is too short, and returns how many.
        /// </summary>
        public int CopyAgents(ref WilyAgent[] agents)
        {
            int count = (int)Stats.Agents;
            if (agents == null || agents.Length < count) agents = new WilyAgent[count * 2];
            fixed (WilyAgent* first = agents)
                wily_world_copy_agents(Handle, first, (UIntPtr)agents.Length, out UIntPtr copied).OrThrow();
            return count;
        }

        public WilyAgentInfo AgentInfo(WilyAgent agent)
        {
            wily_agent_get_info(Handle, agent, out WilyAgentInfo info).OrThrow();
            return info;
        }

        public string Name(WilyAgent agent) => Buffers.CopyText(
            (void* buffer, UIntPtr capacity, out UIntPtr length) =>
                wily_agent_copy_name(Handle, agent, (byte*)buffer, capacity, out length));

        public void SetBrain(WilyAgent agent, WilyBrain brain) => wily_agent_set_brain(Handle, agent, brain).OrThrow();
        public void OverrideBrain(WilyAgent agent, WilyBrain brain) =>
            wily_agent_override_brain(Handle, agent, brain).OrThrow();
        public void EndOverride(WilyAgent agent) => wily_agent_end_override(Handle, agent).OrThrow();
        public void SetPaused(WilyAgent agent, bool paused) => wily_agent_set_paused(Handle, agent, paused).OrThrow();
        public void SetThinkInterval(WilyAgent agent, double seconds) =>
            wily_agent_set_think_interval(Handle, agent, seconds).OrThrow();
        public void SetActionEnabled(WilyAgent agent, WilyAction action, bool enabled) =>
            wily_agent_set_action_enabled(Handle, agent, action, enabled).OrThrow();
        public bool IsActionEnabled(WilyAgent agent, WilyAction action) =>
            Flag(wily_agent_is_action_enabled(Handle, agent, action, out WilyBool enabled), enabled);

        public RunningAction[] RunningActions(WilyAgent agent)
        {
            using (Handle.Hold())
            {
                wily_agent_get_running_actions(Handle, agent, out WilyRunningActions running).OrThrow();
                return Copy(running);
            }
        }

        static RunningAction[] Copy(WilyRunningActions from) =>
            Buffers.Collect(from.Count, place => new RunningAction(from.Items[place]));

        public void GivePlan(WilyAgent agent, WilyBrain domain, string goal, params string[] steps)
        {
            using (var texts = new TextScope())
            fixed (WilyText* first = texts.Add(steps))
                wily_agent_give_plan(Handle, agent, domain, texts.Add(goal), first, (UIntPtr)steps.Length).OrThrow();
        }

        /// <summary>The id of the group that the game calls <paramref name="number"/>.</summary>
        public static WilyGroup GroupFrom(uint number) => wily_group_from(number);

        public void SetGroup(WilyAgent agent, WilyGroup group) => wily_agent_set_group(Handle, agent, group).OrThrow();
        public void RemoveGroup(WilyGroup group) => wily_group_remove(Handle, group).OrThrow();

        public WilyAgent[] Members(WilyGroup group) => Buffers.Copy<WilyAgent>(
            (void* buffer, UIntPtr capacity, out UIntPtr count) =>
                wily_group_copy_members(Handle, group, (WilyAgent*)buffer, capacity, out count));
    }
}
