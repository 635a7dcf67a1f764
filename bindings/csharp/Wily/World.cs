using System;
using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>A frame's commands, in the order in which to carry them out. Keep one and refill it.</summary>
    public sealed class Commands
    {
        internal readonly List<WilyValue> Arguments = new List<WilyValue>();

        public List<WilyCommand> Items { get; } = new List<WilyCommand>();

        /// <summary>The value of the action's parameter in that place, from zero.</summary>
        public WilyValue Argument(WilyCommand command, int place)
        {
            if (place < 0 || place >= command.ArgumentCount) throw new ArgumentOutOfRangeException(nameof(place));
            return Arguments[(int)command.FirstArgument + place];
        }
    }

    /// <summary>A frame's queries. Keep one and refill it.</summary>
    public sealed class Queries
    {
        public List<WilyKeyQuery> Keys { get; } = new List<WilyKeyQuery>();
        public List<Question> Questions { get; } = new List<Question>();
        public List<WilySightQuery> Sights { get; } = new List<WilySightQuery>();
    }

    /// <summary>
    /// Agents, their keys and the clock. Each method is the function of nearly the same name in <see cref="Native"/>,
    /// whose comment says more. A refused call throws <see cref="WilyException"/>. Nothing returned points into Wily.
    /// </summary>
    public sealed unsafe partial class World : IDisposable
    {
        public World(LibraryView library) : this(library, DefaultSettings) { }

        public World(LibraryView library, WilyWorldSettings settings) : this(Create(library, settings)) { }

        World(WilyWorldHandle handle)
        {
            Handle = handle;
            wily_world_get_library(handle, out IntPtr own).OrThrow();
            Library = new LibraryView(new WilyLibraryHandle());
            Library.Handle.Borrow(own, handle);
        }

        /// <summary>Y up, in metres, as in Unity.</summary>
        public static WilyWorldSettings DefaultSettings
        {
            get
            {
                wily_world_settings_init(out WilyWorldSettings settings, (UIntPtr)sizeof(WilyWorldSettings)).OrThrow();
                return settings;
            }
        }

        /// <summary>For the calls of <see cref="Native"/>.</summary>
        public WilyWorldHandle Handle { get; }

        /// <summary>The library that its agents run now.</summary>
        public LibraryView Library { get; }

        public WilyWorldStats Stats
        {
            get
            {
                wily_world_get_stats(Handle, out WilyWorldStats stats, (UIntPtr)sizeof(WilyWorldStats)).OrThrow();
                return stats;
            }
        }

        public WilyWorldSettings Settings
        {
            get
            {
                var size = (UIntPtr)sizeof(WilyWorldSettings);
                wily_world_get_settings(Handle, out WilyWorldSettings settings, size).OrThrow();
                return settings;
            }
        }

        public WilyBudget Budget
        {
            get
            {
                wily_world_get_budget(Handle, out WilyBudget budget, (UIntPtr)sizeof(WilyBudget)).OrThrow();
                return budget;
            }
            set { wily_world_set_budget(Handle, &value).OrThrow(); }
        }

        public void Dispose()
        {
            Library.Handle.Dispose();
            Handle.Dispose();
        }

        public void Step(double seconds) => wily_world_step(Handle, seconds).OrThrow();
        public void StepMicros(ulong micros) => wily_world_step_micros(Handle, micros).OrThrow();

        /// <summary>How many microseconds the clock would gain in a step of that many seconds.</summary>
        public ulong MicrosInStep(double seconds)
        {
            wily_world_get_micros_in_step(Handle, seconds, out ulong micros).OrThrow();
            return micros;
        }

        public void Settle() => wily_world_settle(Handle).OrThrow();
        public void ShiftOrigin(WilyVec3 offset) => wily_world_shift_origin(Handle, offset).OrThrow();

        /// <summary>Replaces what <paramref name="into"/> holds by the commands issued since the last call.</summary>
        public void TakeCommands(Commands into)
        {
            using (Handle.Hold())
            {
                into.Items.Clear();
                into.Arguments.Clear();
                wily_world_take_commands(Handle, out WilyCommands taken).OrThrow();
                if (IsLeftFromBacklog(into.Items.Capacity, (int)taken.Count))
                    into.Items.Capacity = into.Arguments.Capacity = 0;
                for (int place = 0; place < (int)taken.Count; place++) into.Items.Add(taken.Items[place]);
                for (int place = 0; place < (int)taken.ArgumentCount; place++) into.Arguments.Add(taken.Arguments[place]);
            }
        }

        /// <summary>Whether room for that many commands is more than a frame needs, given how many the latest had.</summary>
        bool IsLeftFromBacklog(int capacity, int latest) =>
            capacity / 4 > Math.Max(latest, 1024) && capacity / 4 > 1024 + 2 * (long)Stats.Agents;

        /// <summary>Replaces what <paramref name="into"/> holds by the queries issued since the last call.</summary>
        public void TakeQueries(Queries into)
        {
            using (Handle.Hold())
            {
                into.Keys.Clear();
                into.Questions.Clear();
                into.Sights.Clear();
                wily_world_take_queries(Handle, out WilyQueries taken).OrThrow();
                for (int place = 0; place < (int)taken.KeyCount; place++) into.Keys.Add(taken.Keys[place]);
                for (int place = 0; place < (int)taken.SightCount; place++) into.Sights.Add(taken.Sights[place]);
                wily_world_get_questions(Handle, out WilyQuestions asked).OrThrow();
                for (int place = 0; place < (int)asked.Count; place++) into.Questions.Add(new Question(asked.Items[place]));
            }
        }

        /// <summary>False if the ticket is stale, which is no error.</summary>
        public bool Finish(WilyTicket ticket, WilyOutcome outcome) =>
            Flag(wily_ticket_finish(Handle, ticket, outcome, out WilyBool was), was);

        /// <summary>False if no slow stop was waiting for it.</summary>
        public bool AcknowledgeStop(WilyTicket ticket) =>
            Flag(wily_ticket_acknowledge_stop(Handle, ticket, out WilyBool was), was);

        /// <summary>False if the query has closed, which is no error.</summary>
        public bool Answer(WilyAsk query, WilyValue value) =>
            Flag(wily_query_answer_key(Handle, query, &value, out WilyBool was), was);

        /// <summary>False if the query has closed, which is no error.</summary>
        public bool AnswerSight(WilySight query, bool isClear) =>
            Flag(wily_query_answer_sight(Handle, query, isClear, out WilyBool was), was);

        public void AnswerSights(WilySight[] queries, WilyBool[] areClear, int? count = null)
        {
            fixed (WilySight* first = queries)
            fixed (WilyBool* answers = areClear)
                wily_query_answer_sights(Handle, first, answers, Buffers.Count(queries, areClear, count)).OrThrow();
        }

        public void FinishMany(WilyTicket[] tickets, WilyOutcome outcome, int? count = null)
        {
            fixed (WilyTicket* first = tickets)
                wily_ticket_finish_many(Handle, first, Buffers.Count(tickets, count), outcome).OrThrow();
        }

        static WilyWorldHandle Create(LibraryView library, WilyWorldSettings settings)
        {
            wily_world_create(library.Handle, &settings, out WilyWorldHandle handle).OrThrow();
            return handle;
        }

        static bool Flag(WilyStatus status, WilyBool flag)
        {
            status.OrThrow();
            return flag;
        }
    }
}
