#pragma warning disable 8618 // Null is meant, and Mono's compiler has no `?` to say so.

using System;
using System.Collections.Generic;

namespace Wily
{
    /// <summary>
    /// Runs a world's frame, and calls the game back for its actions and its facts, in the order that Rust's does.
    /// It serves one world, which it borrows for each update. No delegate is ever handed to native code.
    /// </summary>
    public sealed class Driver
    {
        /// <summary>What is left of a longer chain of instant actions waits for the next frame.</summary>
        const int MaxSettles = 64;

        readonly Frame frame = new Frame();
        readonly Performers performers;
        readonly List<KeyValuePair<WilyKey, Func<Context, bool>>> beliefs =
            new List<KeyValuePair<WilyKey, Func<Context, bool>>>();
        readonly List<KeyValuePair<ulong, Action<Context>>> sensors = new List<KeyValuePair<ulong, Action<Context>>>();
        readonly Dictionary<WilyKey, Action<Context, Question>> answers =
            new Dictionary<WilyKey, Action<Context, Question>>();
        readonly Commands commands = new Commands();
        readonly Queries queries = new Queries();
        /// <summary>By index, the agent that the sensors last ran for there.</summary>
        readonly List<WilyAgent> met = new List<WilyAgent>();
        /// <summary>A copy of the world's list, which callbacks may change.</summary>
        WilyAgent[] roll;

        public Driver() { performers = new Performers(frame); }

        /// <summary>Answers sight queries, in the frame that asks: true if nothing is in the way.</summary>
        public Func<WilySightQuery, bool> LineOfSight { get; set; }

        /// <summary>
        /// Says how an action is performed. <paramref name="make"/> is called for each agent, when it first does it.
        /// </summary>
        public void Action(WilyAction action, Func<AgentAction> make) => performers.Factories[action] = make;

        /// <summary>The same, for an action that needs only <see cref="AgentAction.Tick"/>.</summary>
        public void Action(WilyAction action, Func<Context, Call, Progress> tick) =>
            Action(action, () => new TickOnly { Function = tick });

        /// <summary>Says how every action without a handler of its own is performed.</summary>
        public void OtherActions(Func<AgentAction> make) => performers.Fallback = make;

        /// <summary>
        /// Keeps a bool key of every agent equal to a function. It is read before each step, and again when an action
        /// ends in its Start, so that a plan sees the effect.
        /// </summary>
        public void Belief(WilyKey key, Func<Context, bool> holds) =>
            beliefs.Add(new KeyValuePair<WilyKey, Func<Context, bool>>(key, holds));

        /// <summary>
        /// Calls a function for each agent in its first frame, and then once in that many seconds, to write whatever
        /// keys it likes. Agents take turns, so the cost is spread over the frames. Zero is every frame.
        /// </summary>
        public void Sensor(double interval, Action<Context> sense) =>
            sensors.Add(new KeyValuePair<ulong, Action<Context>>(Micros(interval, nameof(interval)), sense));

        /// <summary>Answers an asked key, in the frame that asks.</summary>
        public void Answer(WilyKey key, Func<Context, WilyValue> answer) =>
            AnswerQuestion(key, (context, question) => answer(context));

        /// <summary>The same for a question, which has arguments.</summary>
        public void AnswerQuestion(WilyKey key, Func<Context, Question, WilyValue> answer) =>
            AnswerLater(key, (context, question) => context.World.Answer(question.Id, answer(context, question)));

        /// <summary>
        /// Hands each query of an asked key or a question to a function. The game calls <see cref="World.Answer"/> when
        /// it knows. After a restore, drop the queries that the game still has: Resume hands over those of the save.
        /// </summary>
        public void AnswerLater(WilyKey key, Action<Context, Question> begin) => answers[key] = begin;

        /// <summary>Throws at start-up for the first action with no handler, or asked key or question with no answer.</summary>
        public void Validate(LibraryView library)
        {
            foreach (WilyAction action in library.Actions())
            {
                if (performers.Fallback == null && !performers.Factories.ContainsKey(action))
                    throw Performers.NoHandler(library, action);
            }
            foreach (WilyKey key in library.Keys())
            {
                if (library.IsAsked(key) && !answers.ContainsKey(key)) throw NoAnswer(library, key);
            }
        }

        /// <summary>
        /// Runs one frame: ticks the running actions, runs sensors and beliefs, steps the world, and then starts and
        /// stops actions, answers queries and settles until the world is quiet. If a callback throws or is missing,
        /// the frame is still run to its end, and then the first exception is thrown.
        /// </summary>
        public void Update(World world, double deltaTime)
        {
            CheckDuration(deltaTime, nameof(deltaTime));
            frame.Begin(world, deltaTime);
            // What the game has caused since the last frame, such as the Stops of a despawn.
            world.TakeCommands(commands);
            CarryOut(commands);
            performers.Tick();
            Observe(frame.Micros);
            world.Step(deltaTime);
            for (int settles = 0; settles < MaxSettles; settles++)
            {
                world.TakeCommands(commands);
                bool hasNews = CarryOut(commands);
                if (!AnswerQueries() && !hasNews) break;
                world.Settle();
            }
            frame.End();
        }

        /// <summary>
        /// Falls in with a world that has just been restored: stops the actions that were running, starts those of the
        /// save from their beginning, and answers its open queries.
        /// </summary>
        public void Resume(World world, Restored restored)
        {
            frame.Begin(world, 0);
            performers.AbandonAll();
            foreach (RunningAction running in restored.Resume)
            {
                var start = new WilyCommand { Agent = running.Agent, Ticket = running.Ticket, Action = running.Action };
                start.ArgumentCount = (ushort)running.Arguments.Count;
                var batch = new Commands();
                batch.Arguments.AddRange(running.Arguments);
                performers.Start(batch, start);
            }
            foreach (WilyKeyQuery query in restored.Queries) Ask(new Question(query));
            foreach (Question question in restored.Questions) Ask(question);
            frame.End();
        }

        sealed class TickOnly : AgentAction
        {
            public Func<Context, Call, Progress> Function;

            public override Progress Tick(Context context, Call call) => Function(context, call);
        }

        static void CheckDuration(double seconds, string name)
        {
            if (!(seconds >= 0) || double.IsInfinity(seconds))
                throw new ArgumentOutOfRangeException(name, "must be a finite number of seconds, zero or more");
        }

        static ulong Micros(double seconds, string name)
        {
            CheckDuration(seconds, name);
            return (ulong)Math.Round(Math.Min(seconds, 9e12) * 1e6, MidpointRounding.AwayFromZero);
        }

        static WilyException NoAnswer(LibraryView library, WilyKey key) =>
            new WilyException(WilyStatus.Refused, $"the driver has no answer for the asked key `{library.NameOf(key)}`");

        /// <summary>
        /// Whether one of an agent's turns falls within <paramref name="length"/> microseconds after <paramref
        /// name="now"/>.
        /// </summary>
        static bool IsDue(int index, ulong interval, ulong now, ulong length)
        {
            if (length >= interval) return true;
            // Multiples of the golden ratio spread any number of agents evenly over the interval.
            ulong offset = HighProduct(unchecked((ulong)index * 0x9e3779b97f4a7c15), interval);
            return (now % interval + offset) % interval + length >= interval;
        }

        /// <summary>The upper half of a 128-bit product.</summary>
        static ulong HighProduct(ulong a, ulong b)
        {
            const ulong Low = uint.MaxValue;
            ulong middle = (a >> 32) * (b & Low) + ((a & Low) * (b & Low) >> 32);
            return (a >> 32) * (b >> 32) + (middle >> 32) + (((a & Low) * (b >> 32) + (middle & Low)) >> 32);
        }

        /// <summary>Returns whether the world was told something that lets an agent go on.</summary>
        bool CarryOut(Commands batch)
        {
            bool hasNews = false;
            foreach (WilyCommand command in batch.Items)
            {
                if (command.Kind == WilyCommandKind.Stop) hasNews |= performers.Stop(command);
                else if (command.Kind == WilyCommandKind.Update) performers.Update(batch, command);
                else if (performers.Start(batch, command))
                {
                    RefreshBeliefs(command.Agent);
                    hasNews = true;
                }
            }
            return hasNews;
        }

        /// <summary>Returns whether there were any.</summary>
        bool AnswerQueries()
        {
            frame.World.TakeQueries(queries);
            foreach (WilyKeyQuery query in queries.Keys) Ask(new Question(query));
            foreach (Question question in queries.Questions) Ask(question);
            foreach (WilySightQuery query in queries.Sights)
            {
                try
                {
                    if (LineOfSight == null)
                        throw new WilyException(WilyStatus.Refused, "the driver has no LineOfSight for a sight query");
                    frame.World.AnswerSight(query.Id, LineOfSight(query));
                }
                catch (Exception exception) { frame.Fail(exception); }
            }
            return queries.Keys.Count + queries.Questions.Count + queries.Sights.Count > 0;
        }

        void Ask(Question query)
        {
            try
            {
                if (!answers.TryGetValue(query.Key, out Action<Context, Question> answer))
                    throw NoAnswer(frame.World.Library, query.Key);
                if (frame.TryContext(query.Agent, out Context context)) answer(context, query);
            }
            catch (Exception exception) { frame.Fail(exception); }
        }

        /// <summary>Runs the sensors that fall due in the coming step, and then every belief.</summary>
        void Observe(ulong length)
        {
            if (beliefs.Count + sensors.Count == 0) return;
            ulong now = frame.World.Stats.TimeMicros;
            int count = frame.World.CopyAgents(ref roll);
            for (int place = 0; place < count; place++)
            {
                WilyAgent agent = roll[place];
                int index = Frame.Place(met, agent);
                bool isNew = met[index] != agent;
                met[index] = agent;
                foreach (var sensor in sensors)
                {
                    if (!isNew && !IsDue(index, sensor.Key, now, length)) continue;
                    try { if (frame.TryContext(agent, out Context context)) sensor.Value(context); }
                    catch (Exception exception) { frame.Fail(exception); }
                }
                RefreshBeliefs(agent);
            }
        }

        void RefreshBeliefs(WilyAgent agent)
        {
            foreach (var belief in beliefs)
            {
                try
                {
                    if (frame.TryContext(agent, out Context context)) frame.World.Set(agent, belief.Key, belief.Value(context));
                }
                catch (Exception exception) { frame.Fail(exception); }
            }
        }
    }
}
