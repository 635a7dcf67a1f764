// `Scenario commands|driver ASSET`, in C#. See scenario.rs.

using System;
using Wily;

static class Scenario
{
    const ulong Player = 99;
    const int Ticks = 160;
    const double DeltaTime = 0.125;
    static int now;

    static WilyAgent Spawn(World world, ulong entity)
    {
        WilyAgent agent = world.Spawn(world.Library.Brain("guard"), entity);
        world.SetSenses(agent, world.Library.Senses("eyes"));
        world.SetTeam(entity, world.Library.Team("guards"));
        world.SetPose(entity, new WilyVec3(entity * 3f, 0, 0), new WilyVec3(0, 0, 1));
        return agent;
    }

    static void MovePlayer(World world) =>
        world.SetPose(Player, new WilyVec3(now % 50 - 20f, 0, 4), new WilyVec3(1, 0, 0));

    static string Describe(int count, Func<int, WilyValue> argument) =>
        count == 0 ? "" : $" {argument(0).Entity} {(int)argument(1).Vector.X}";

    static void PlayCommands(World world, WilyAgent[] guards)
    {
        WilyKey hunger = world.Library.Key("hunger");
        var commands = new Commands();
        var queries = new Queries();
        var tickets = new WilyTicket[4];
        int[] due = { -1, -1, -1, -1 };
        for (now = 0; now < Ticks; now++)
        {
            MovePlayer(world);
            for (int place = 0; place < 4; place++)
            {
                world.Set(guards[place], hunger, (float)((now * 3 + place * 17) % 100));
                if (due[place] == now) world.Finish(tickets[place], now % 7 == 0 ? WilyOutcome.Failure : WilyOutcome.Success);
            }
            world.Step(DeltaTime);
            world.TakeQueries(queries);
            foreach (WilyKeyQuery query in queries.Keys) world.Answer(query.Id, now % 3 != 0);
            foreach (WilySightQuery query in queries.Sights) world.AnswerSight(query.Id, now % 11 < 8);
            world.Settle();
            world.TakeCommands(commands);
            foreach (WilyCommand command in commands.Items)
            {
                string arguments = Describe(command.ArgumentCount, place => commands.Argument(command, place));
                Console.WriteLine($"{now} {(ulong)command.Ticket} {(int)command.Kind} {(int)command.StopReason} {world.Library.NameOf(command.Action)}{arguments}");
                if (command.Kind == WilyCommandKind.Stop) world.AcknowledgeStop(command.Ticket);
                if (command.Kind != WilyCommandKind.Start) continue;
                int index = Array.IndexOf(guards, command.Agent);
                tickets[index] = command.Ticket;
                due[index] = now + 5;
            }
            Console.WriteLine($"hash {world.StateHash()}");
        }
    }

    /// <summary>Prints each call that it gets.</summary>
    sealed class Traced : AgentAction
    {
        int runs;

        public override bool CanPerform(Context context, Call call) => (now + (int)context.Entity) % 23 != 0;

        public override Progress Start(Context context, Call call)
        {
            runs++;
            Trace("start", context, call);
            return runs % 4 == 0 ? Progress.Success : Progress.Running;
        }

        public override Progress Tick(Context context, Call call)
        {
            Trace("tick", context, call);
            return call.Elapsed >= 0.75 ? Progress.Success : Progress.Running;
        }

        public override void Stop(Context context, Call call, Ending ending) =>
            Trace(ending.Progress == Progress.Running ? $"stopped:{(int)ending.Reason}" : ending.Progress == Progress.Success ? "succeeded" : "failed", context, call);

        public override bool WindDown(Context context, Call call)
        {
            Trace("wind_down", context, call);
            return call.Elapsed >= 0.25;
        }

        void Trace(string what, Context context, Call call)
        {
            string arguments = Describe(call.Arguments.Count, place => call.Arguments[place]);
            Console.WriteLine($"{context.Entity} {what} {context.World.Library.NameOf(call.Action)} {runs} {(int)(call.Elapsed / DeltaTime)}{arguments}");
        }
    }

    static void PlayDriver(World world, WilyAgent[] guards)
    {
        LibraryView library = world.Library;
        WilyKey hunger = library.Key("hunger");
        var driver = new Driver { LineOfSight = query => now % 11 < 8 };
        driver.OtherActions(() => new Traced());
        driver.Action(library.Action("eat"), (context, call) =>
            call.Elapsed >= 0.25 ? Progress.Success : Progress.Running);
        driver.Belief(library.Key("has_food"), context => now % 16 < 8);
        driver.Answer(library.Key("gate_open"), context => now % 3 != 0);
        driver.Sensor(0.7, context => context.World.Set(context.Agent, hunger, (float)((now * 3 + (int)context.Entity * 17) % 100)));
        driver.Validate(library);

        byte[] save = null;
        for (now = 0; now < Ticks; now++)
        {
            MovePlayer(world);
            if (now == 40) world.Despawn(guards[1]);
            if (now == 42) Spawn(world, 7);
            if (now == 72) save = world.Save();
            if (now == 100) driver.Resume(world, world.Restore(save));
            driver.Update(world, DeltaTime);
            Console.WriteLine($"hash {world.StateHash()}");
        }
    }

    static void Main(string[] words)
    {
        WilyWorldSettings settings = World.DefaultSettings;
        settings.Seed = 7;
        using (Library library = Library.FromFiles(words[1]))
        using (var world = new World(library, settings))
        {
            world.SetTeam(Player, library.Team("intruders"));
            WilyAgent[] guards = { Spawn(world, 0), Spawn(world, 1), Spawn(world, 2), Spawn(world, 3) };
            if (words[0] == "driver") PlayDriver(world, guards);
            else PlayCommands(world, guards);
        }
    }
}
