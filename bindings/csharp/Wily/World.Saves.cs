#pragma warning disable 8625 // Null is meant, and Mono's compiler has no `?` to say so.

using System;
using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>An action whose node is gone or has changed: a copy of a <see cref="WilyLostAction"/>.</summary>
    public sealed class LostAction
    {
        internal LostAction(WilyLostAction from)
        {
            Agent = from.Agent;
            Ticket = from.Ticket;
            Action = from.Action.ToString();
        }

        public WilyAgent Agent { get; }
        public WilyTicket Ticket { get; }
        public string Action { get; }
    }

    /// <summary>An agent whose brain is gone: a copy of a <see cref="WilyLostAgent"/>.</summary>
    public sealed class LostAgent
    {
        internal LostAgent(WilyLostAgent from)
        {
            Agent = from.Agent;
            Entity = from.Entity;
            Brain = from.Brain.ToString();
        }

        public WilyAgent Agent { get; }
        public ulong Entity { get; }
        public string Brain { get; }
    }

    /// <summary>What did not survive a change of library: a copy of a <see cref="WilyLosses"/>.</summary>
    public sealed unsafe class Losses
    {
        internal Losses(WilyLosses from)
        {
            Keys = Buffers.Collect(from.KeyCount, place => from.Keys[place].ToString());
            Actions = Buffers.Collect(from.ActionCount, place => new LostAction(from.Actions[place]));
            Agents = Buffers.Collect(from.AgentCount, place => new LostAgent(from.Agents[place]));
        }

        public IReadOnlyList<string> Keys { get; }
        public IReadOnlyList<LostAction> Actions { get; }
        public IReadOnlyList<LostAgent> Agents { get; }
    }

    /// <summary>What the game must do to fall in with a restored world. <see cref="Driver.Resume"/> does it.</summary>
    public sealed unsafe class Restored
    {
        internal Restored(WilyRestored from, WilyWorldHandle world)
        {
            wily_world_get_restored_questions(world, out WilyQuestions open).OrThrow();
            Questions = Copy(open);
            Stops = Buffers.Collect(from.StopCount, place => from.Stops[place]);
            Queries = Buffers.Collect(from.QueryCount, place => from.Queries[place]);
            Losses = new Losses(from.Losses);
            Resume = Buffers.Collect(from.ResumeCount, place => new RunningAction(from.Resume[place]));
        }

        /// <summary>The Stop of each action of the world that was replaced. Acknowledge none.</summary>
        public IReadOnlyList<WilyCommand> Stops { get; }
        /// <summary>The actions that were running in the save. They get no new Start.</summary>
        public IReadOnlyList<RunningAction> Resume { get; }
        /// <summary>The queries that the game had taken and not answered.</summary>
        public IReadOnlyList<WilyKeyQuery> Queries { get; }
        /// <summary>The same for questions.</summary>
        public IReadOnlyList<Question> Questions { get; }
        public Losses Losses { get; }

        static Question[] Copy(WilyQuestions from) => Buffers.Collect(from.Count, place => new Question(from.Items[place]));
    }

    public sealed unsafe partial class World
    {
        /// <summary>Makes a world from a save, with the settings that it had.</summary>
        public static World FromSave(LibraryView library, byte[] save, out Restored restored)
        {
            fixed (byte* bytes = save)
            {
                wily_world_create_from_save(library.Handle, bytes, Buffers.Count(save, null),
                    out WilyWorldHandle handle, out WilyRestored report).OrThrow();
                restored = new Restored(report, handle);
                return new World(handle);
            }
        }

        /// <summary>A digest of all that bears on later decisions.</summary>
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
                return new Restored(restored, Handle);
            }
        }

        /// <summary>Copies the whole world into the checkpoint, in place of what that held.</summary>
        public void TakeCheckpoint(Checkpoint checkpoint) => wily_world_take_checkpoint(Handle, checkpoint.Handle).OrThrow();

        /// <summary>Makes the world what it was then. The game puts its own actions back: no Stop or Start is issued.</summary>
        public void Rewind(Checkpoint checkpoint) => wily_world_rewind(Handle, checkpoint.Handle).OrThrow();

        /// <summary>As <see cref="Rewind"/>, and lists the actions to stop and to resume, as a driver needs.</summary>
        public Restored RestoreCheckpoint(Checkpoint checkpoint)
        {
            using (Handle.Hold())
            {
                wily_world_restore_checkpoint(Handle, checkpoint.Handle, out WilyRestored restored).OrThrow();
                return new Restored(restored, Handle);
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
