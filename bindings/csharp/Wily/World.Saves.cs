using System;
using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>What did not survive a change of library.</summary>
    public sealed unsafe class Losses
    {
        internal Losses(WilyLosses from)
        {
            Keys = Buffers.Collect(from.KeyCount, place => from.Keys[place].ToString());
            Actions = Buffers.Collect(from.ActionCount, place => from.Actions[place].Ticket);
            Entities = Buffers.Collect(from.AgentCount, place => from.Agents[place].Entity);
        }

        /// <summary>The keys that are gone, or whose type or scope has changed.</summary>
        public IReadOnlyList<string> Keys { get; }
        /// <summary>The running actions whose node is gone or has changed.</summary>
        public IReadOnlyList<WilyTicket> Actions { get; }
        /// <summary>The entities whose agent was despawned because its brain is gone.</summary>
        public IReadOnlyList<ulong> Entities { get; }
    }

    /// <summary>What the game must do to fall in with a restored world. <see cref="Driver.Resume"/> does it.</summary>
    public sealed unsafe class Restored
    {
        internal Restored(WilyRestored from)
        {
            Stops = Buffers.Collect(from.StopCount, place => from.Stops[place]);
            Queries = Buffers.Collect(from.QueryCount, place => from.Queries[place]);
            Losses = new Losses(from.Losses);
            foreach (WilyRunningAction running in Buffers.Collect(from.ResumeCount, place => from.Resume[place]))
            {
                Resume.Items.Add(new WilyCommand
                {
                    Agent = running.Agent,
                    Ticket = running.Ticket,
                    Action = running.Action,
                    Kind = WilyCommandKind.Start,
                    FirstArgument = (uint)Resume.Arguments.Count,
                    ArgumentCount = (ushort)running.ArgumentCount,
                });
                for (int place = 0; place < (int)running.ArgumentCount; place++) Resume.Arguments.Add(running.Arguments[place]);
            }
        }

        /// <summary>The Stop of each action of the world that was replaced. Acknowledge none.</summary>
        public IReadOnlyList<WilyCommand> Stops { get; }
        /// <summary>The actions that were running in the save, each as a Start.</summary>
        public Commands Resume { get; } = new Commands();
        /// <summary>The queries that the game had taken and not answered.</summary>
        public IReadOnlyList<WilyKeyQuery> Queries { get; }
        public Losses Losses { get; }
    }

    public sealed unsafe partial class World
    {
        /// <summary>A digest of all that bears on later decisions. It takes about as long as a save.</summary>
        public ulong StateHash()
        {
            wily_world_get_state_hash(Handle, out ulong hash).OrThrow();
            return hash;
        }

        public byte[] Save()
        {
            using (Handle.Hold())
            {
                wily_world_save(Handle, out WilyBytes save).OrThrow();
                return save.ToArray();
            }
        }

        /// <summary>
        /// Replaces the world's state. An entity that is not among <paramref name="newIds"/> keeps its id.
        /// </summary>
        public Restored Restore(byte[] save, WilyEntityMapping[] newIds = null)
        {
            using (Handle.Hold())
            fixed (byte* bytes = save)
            fixed (WilyEntityMapping* mappings = newIds)
            {
                UIntPtr length = Buffers.Count(save, null), count = Buffers.Count(newIds, null);
                wily_world_restore(Handle, bytes, length, mappings, count, out WilyRestored restored).OrThrow();
                return new Restored(restored);
            }
        }

        /// <summary>Swaps the library under the running agents. Look up new names in <see cref="Library"/>.</summary>
        public Losses Reload(LibraryView edited)
        {
            using (Handle.Hold())
            {
                wily_world_reload(Handle, edited.Handle, out WilyLosses losses).OrThrow();
                return new Losses(losses);
            }
        }
    }
}
