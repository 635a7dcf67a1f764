#pragma warning disable 8600, 8603, 8604, 8618, 8625 // Null is meant, and Mono's compiler has no `?` to say so.

using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Wily
{
    /// <summary>What one update lends to every callback, and the first thing that went wrong in it.</summary>
    sealed class Frame
    {
        ExceptionDispatchInfo error;

        public World World { get; private set; }
        public double DeltaTime { get; private set; }

        /// <summary>What the clock gains in this frame.</summary>
        public ulong Micros { get; private set; }

        public void Begin(World world, double deltaTime)
        {
            World = world;
            DeltaTime = deltaTime;
            Micros = world.MicrosInStep(deltaTime);
            error = null;
        }

        public void End() => error?.Throw();

        public void Fail(Exception exception) => error = error ?? ExceptionDispatchInfo.Capture(exception);

        public Context Context(WilyAgent agent, ulong entity) =>
            new Context { World = World, Agent = agent, Entity = entity, DeltaTime = DeltaTime };

        /// <summary>False if the agent has been despawned.</summary>
        public bool TryContext(WilyAgent agent, out Context context)
        {
            bool exists = World.Contains(agent);
            context = Context(agent, exists ? World.AgentInfo(agent).Entity : 0);
            return exists;
        }

        /// <summary>An agent's place in a table by index, which grows to hold it.</summary>
        public static int Place<T>(List<T> table, WilyAgent agent)
        {
            int index = (int)Native.wily_id_index((ulong)agent);
            while (table.Count <= index) table.Add(default(T));
            return index;
        }
    }

    /// <summary>Each agent's action objects, and the runs that they are in.</summary>
    sealed class Performers
    {
        public readonly Dictionary<WilyAction, Func<AgentAction>> Factories =
            new Dictionary<WilyAction, Func<AgentAction>>();
        public Func<AgentAction> Fallback;

        readonly Frame frame;
        /// <summary>By the agent's index.</summary>
        readonly List<Performer> agents = new List<Performer>();

        public Performers(Frame frame) { this.frame = frame; }

        enum Phase { Idle, Running, WindingDown }

        sealed class Instance
        {
            public AgentAction Action;
            public Call Call;
            public Phase Phase;
            public WilyTicket Ticket;
        }

        sealed class Performer
        {
            public WilyAgent Agent;
            /// <summary>Kept for the Stops that follow a despawn, when the world no longer knows it.</summary>
            public ulong Entity;
            public readonly List<Instance> Instances = new List<Instance>();
        }

        public static WilyException NoHandler(LibraryView library, WilyAction action) =>
            new WilyException(WilyStatus.Refused, $"the driver has no handler for the action `{library.NameOf(action)}`");

        /// <summary>Returns whether the action has ended already.</summary>
        public bool Start(Commands commands, WilyCommand command)
        {
            // If it has been despawned since the Start was issued, its Stop will find nothing to stop.
            if (!frame.TryContext(command.Agent, out Context context)) return false;
            Instance instance;
            try { instance = VacantInstance(context, command.Action); }
            catch (Exception exception)
            {
                frame.Fail(exception);
                return frame.World.Finish(command.Ticket, WilyOutcome.Failure);
            }
            if (instance.Phase == Phase.WindingDown) frame.World.AcknowledgeStop(instance.Ticket);
            instance.Phase = Phase.Idle;
            instance.Ticket = command.Ticket;
            instance.Call.Elapsed = 0;
            CopyArguments(commands, command, instance.Call);
            return Advance(instance, context);
        }

        public void Update(Commands commands, WilyCommand command)
        {
            Instance instance = Running(command, out Context context);
            if (instance != null) CopyArguments(commands, command, instance.Call);
        }

        /// <summary>Returns whether a slow stop was acknowledged at once.</summary>
        public bool Stop(WilyCommand command)
        {
            Instance instance = Running(command, out Context context);
            if (instance == null) return frame.World.AcknowledgeStop(command.Ticket);
            End(instance, context, Progress.Running, command.StopReason);
            if (!frame.World.Library.StopsSlowly(command.Action) || !frame.World.Contains(command.Agent)) return false;
            instance.Phase = Phase.WindingDown;
            instance.Call.Elapsed = 0;
            return WindDown(instance, context);
        }

        /// <summary>Gives each run its frame, and drops what despawned agents have left behind.</summary>
        public void Tick()
        {
            for (int index = 0; index < agents.Count; index++)
            {
                Performer performer = agents[index];
                if (performer == null) continue;
                Context context = frame.Context(performer.Agent, performer.Entity);
                bool awaitsStop = false;
                foreach (Instance instance in performer.Instances)
                {
                    if (instance.Phase != Phase.Idle && frame.World.Contains(performer.Agent))
                    {
                        // To the microsecond, as the world counts: ten frames of 0.1 s make exactly one second.
                        instance.Call.Elapsed = (Math.Round(instance.Call.Elapsed * 1e6) + frame.Micros) / 1e6;
                        if (instance.Phase == Phase.Running) Advance(instance, context);
                        else WindDown(instance, context);
                    }
                    awaitsStop |= instance.Phase == Phase.Running;
                }
                if (!awaitsStop && !frame.World.Contains(performer.Agent)) agents[index] = null;
            }
        }

        /// <summary>Stops every run without a word to the world, whose tickets are no longer theirs.</summary>
        public void AbandonAll()
        {
            foreach (Performer performer in agents.FindAll(each => each != null))
            {
                foreach (Instance instance in performer.Instances.FindAll(each => each.Phase == Phase.Running))
                {
                    End(instance, frame.Context(performer.Agent, performer.Entity), Progress.Running, WilyStopReason.Reloaded);
                }
            }
            agents.Clear();
        }

        static void CopyArguments(Commands commands, WilyCommand command, Call call)
        {
            call.Values.Clear();
            for (int place = 0; place < command.ArgumentCount; place++) call.Values.Add(commands.Argument(command, place));
        }

        /// <summary>Starts an idle instance, or ticks a running one. Returns whether the run is over.</summary>
        bool Advance(Instance instance, Context context)
        {
            Progress progress = Progress.Failure;
            try
            {
                if (instance.Action.CanPerform(context, instance.Call))
                {
                    bool isNew = instance.Phase == Phase.Idle;
                    instance.Phase = Phase.Running;
                    progress =
                        isNew ? instance.Action.Start(context, instance.Call) : instance.Action.Tick(context, instance.Call);
                }
            }
            catch (Exception exception) { frame.Fail(exception); }
            if (progress == Progress.Running) return false;
            if (instance.Phase == Phase.Running) End(instance, context, progress, WilyStopReason.None);
            frame.World.Finish(instance.Ticket, progress == Progress.Success ? WilyOutcome.Success : WilyOutcome.Failure);
            return true;
        }

        void End(Instance instance, Context context, Progress progress, WilyStopReason reason)
        {
            instance.Phase = Phase.Idle;
            try { instance.Action.Stop(context, instance.Call, new Ending { Progress = progress, Reason = reason }); }
            catch (Exception exception) { frame.Fail(exception); }
        }

        bool WindDown(Instance instance, Context context)
        {
            try { if (!instance.Action.WindDown(context, instance.Call)) return false; }
            catch (Exception exception) { frame.Fail(exception); }
            instance.Phase = Phase.Idle;
            return frame.World.AcknowledgeStop(instance.Ticket);
        }

        Instance VacantInstance(Context context, WilyAction action)
        {
            int index = Frame.Place(agents, context.Agent);
            if (agents[index]?.Agent != context.Agent)
                agents[index] = new Performer { Agent = context.Agent, Entity = context.Entity };
            foreach (Instance instance in agents[index].Instances)
            {
                if (instance.Call.Action == action && instance.Phase != Phase.Running) return instance;
            }
            AgentAction made = (Factories.TryGetValue(action, out Func<AgentAction> own) ? own : Fallback)?.Invoke();
            if (made == null) throw NoHandler(frame.World.Library, action);
            var added = new Instance { Action = made, Call = new Call { Action = action } };
            agents[index].Instances.Add(added);
            return added;
        }

        Instance Running(WilyCommand command, out Context context)
        {
            Performer performer = agents[Frame.Place(agents, command.Agent)];
            context = frame.Context(command.Agent, performer?.Entity ?? 0);
            if (performer == null) return null;
            foreach (Instance instance in performer.Instances)
            {
                if (instance.Phase == Phase.Running && instance.Ticket == command.Ticket) return instance;
            }
            return null;
        }
    }
}
