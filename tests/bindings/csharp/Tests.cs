// `Tests FOLDER INN_ASSET`: what can go wrong between C# and native code. The scenario compares the Driver with Rust's.

using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using System.Threading;
using Wily;

static unsafe partial class Tests
{
    const string Asset = @"
wily: 1
keys: { health: { type: float, default: 100 }, beds: list }
actions: { patrol: {}, flee: {} }
trees:
  guard: { priority: [{ while: health < 25, do: flee }, { do: patrol }] }
";

    static string folder;

    /// <summary>Every block that Wily holds, so that a leak or a second free is seen.</summary>
    static readonly ConcurrentDictionary<IntPtr, IntPtr> Blocks = new ConcurrentDictionary<IntPtr, IntPtr>();
    /// <summary>Runs once, from inside the next call that allocates.</summary>
    static Action duringNextCall;

    static readonly WilyAllocate Allocate = (context, size, alignment) =>
    {
        Interlocked.Exchange(ref duringNextCall, null)?.Invoke();
        IntPtr whole = Marshal.AllocHGlobal((int)size + (int)alignment);
        var block = (IntPtr)(((long)whole + (long)alignment - 1) & -(long)alignment);
        Blocks[block] = whole;
        return (void*)block;
    };

    static readonly WilyDeallocate Deallocate = (context, block, size, alignment) =>
    {
        if (!Blocks.TryRemove((IntPtr)block, out IntPtr whole)) Environment.FailFast("a block was freed twice");
        Marshal.FreeHGlobal(whole);
    };

    static void Expect(bool condition)
    {
        if (!condition) throw new Exception("an expectation failed");
    }

    static T Throws<T>(Action call) where T : Exception
    {
        try { call(); }
        catch (T exception) { return exception; }
        throw new Exception($"expected {typeof(T)}");
    }

    static World Guarded(out WilyAgent guard)
    {
        using (Library library = Library.FromText(Asset))
        {
            var world = new World(library);
            guard = world.Spawn(library.Brain("guard"), 1, "門番");
            return world;
        }
    }

    static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }

    /// <summary>Mono scans stacks conservatively, so only a thread that has ended is sure to hold nothing.</summary>
    static void OnAnotherThread(ThreadStart work)
    {
        var thread = new Thread(work);
        thread.Start();
        thread.Join();
    }

    public static void FalseIsReadFromAResultAndFromAStruct()
    {
        using (World world = Guarded(out WilyAgent guard))
        {
            world.SetPaused(guard, true);
            Expect(world.AgentInfo(guard).IsPaused && !world.AgentInfo(guard).IsOverridden && world.Contains(guard));
            world.Despawn(guard);
            Expect(!world.Contains(guard) && Debugger.IsSupported);
        }
    }

    /// <summary>Writes C#'s idea of each struct as C++ assertions, which the caller compiles against wily.h.</summary>
    public static void EverySizeAndOffsetIsWrittenOut()
    {
        var structs = typeof(Native).Assembly.GetExportedTypes()
            .Where(type => type.IsValueType && !type.IsEnum && !type.IsNested && type.Name.StartsWith("Wily"));
        var lines = structs.SelectMany(type => type.GetFields(BindingFlags.Public | BindingFlags.Instance)
            .Select(field => $"offsetof({type.Name}, {Regex.Replace(field.Name, "(?<=.)[A-Z]", "_$0").ToLower()}) == {Marshal.OffsetOf(type, field.Name)}")
            .Append($"sizeof({type.Name}) == {Marshal.SizeOf(type)}")).ToList();
        Expect(lines.Count > 200);
        File.WriteAllLines(Path.Combine(folder, "layout.cpp"), lines.Select(line => $"static_assert({line});").Prepend("#include <wily.h>"));
    }

    public static void OwnersEndInAnyOrderAndMoreThanOnce()
    {
        Library library = Library.FromText(Asset);
        var world = new World(library);
        library.Dispose();
        library.Dispose();
        Throws<ObjectDisposedException>(() => library.Key("health"));
        world.Spawn(world.Library.Brain("guard"), 1);
        world.Step(1);
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Step(1));
        Throws<ObjectDisposedException>(() => world.Library.Key("health"));
    }

    public static void NothingIsFreedByACollectionOrADisposalDuringAWorldsLastCall()
    {
        foreach (bool disposes in new[] { false, true })
        {
            OnAnotherThread(() =>
            {
                World world = Guarded(out WilyAgent guard);
                WilyWorldHandle handle = world.Handle;
                if (!disposes) world = null;
                bool isIntact = false;
                duringNextCall = () =>
                {
                    int held = Blocks.Count;
                    world?.Dispose();
                    handle = null;
                    Collect();
                    isIntact = Blocks.Count == held;
                };
                Native.wily_world_step(handle, 1).OrThrow();
                Expect(isIntact);
            });
            Collect();
        }
    }

    public static void AWorldsLibraryKeepsItAlive()
    {
        OnAnotherThread(() =>
        {
            LibraryView library = null;
            OnAnotherThread(() => library = Guarded(out WilyAgent guard).Library);
            Collect();
            Expect(library.NameOf(library.Key("health")) == "health");
        });
    }

    public static void ANameIsReadAThousandTimes()
    {
        using (World world = Guarded(out WilyAgent guard))
        {
            WilyKey health = world.Library.Key("health");
            for (int time = 0; time < 1000; time++)
            {
                Native.wily_library_get_key(world.Library.Handle, health, out WilyKeyInfo info).OrThrow();
                Expect(info.Name.ToString() == "health" && world.Name(guard) == "門番");
            }
        }
    }

    public static void AJapanesePathOpens()
    {
        string path = Path.Combine(folder, "衛兵.yaml");
        File.WriteAllText(path, Asset);
        using (Library library = Library.FromFiles(path)) Expect(library.Actions().Length == 2);
        Expect(Throws<LoadException>(() => Library.FromFiles(path + "無")).Message.Contains("衛兵.yaml無"));
    }

    public static void AnEmptyArrayIsEmptyAndNullWithACountIsAnError()
    {
        using (World world = Guarded(out WilyAgent guard))
        {
            WilyKey beds = world.Library.Key("beds");
            world.SetList(guard, beds, new[] { new WilyCandidate { Entity = 5 }, new WilyCandidate { Entity = 6 } }, 1);
            Expect(world.List(guard, beds).Single().Entity == 5);
            world.SetList(guard, beds, new WilyCandidate[0]);
            Expect(world.List(guard, beds).Length == 0);
            Expect(Native.wily_key_set_list(world.Handle, (WilyOwner)guard, beds, null, (UIntPtr)3) == WilyStatus.NullPointer);
            Throws<ArgumentOutOfRangeException>(() => world.SetPoses(new WilyPose[2], 3));
            Throws<ArgumentException>(() => world.SetFloats(beds, new[] { guard }, new float[2]));
        }
    }

    public static void AnAssetIsToldFromAScene()
    {
        Expect(Library.IsAsset(Asset) && !Library.IsAsset("assets: [guard.yaml]"));
    }

    public static void ErrorsNameTheirCause()
    {
        LoadException load = Throws<LoadException>(() =>
            Library.FromText(Asset.Replace("do: flee", "do: fle"), "guard.yaml"));
        Expect(load.Errors.Single().File == "guard.yaml" && load.Errors[0].Line == 6);
        Expect(load.Errors[0].Severity == WilySeverity.Error && load.Errors[0].Suggestion == "flee");
        using (World world = Guarded(out WilyAgent guard))
        {
            WilyException refusal = Throws<WilyException>(() => world.Set(guard, world.Library.Key("health"), true));
            Expect(refusal.Status == WilyStatus.WrongType && refusal.Message.Contains("health"));
        }
    }

    public static void ACallbackThatThrowsFailsItsActionAndTheFrameGoesOn()
    {
        using (World world = Guarded(out WilyAgent guard))
        {
            var driver = new Driver();
            Expect(Throws<WilyException>(() => driver.Validate(world.Library)).Message.Contains("`patrol`"));
            Throws<ArgumentOutOfRangeException>(() => driver.Update(world, double.NaN));
            int ticks = 0;
            driver.Action(world.Library.Action("patrol"), (context, call) =>
            {
                ticks++;
                if (context.Agent == guard) throw new IOException();
                return Progress.Running;
            });
            world.Spawn(world.Library.Brain("guard"), 2);
            driver.Update(world, 0.1);
            Throws<IOException>(() => driver.Update(world, 0.1));
            driver.Update(world, 0.1);
            Expect(ticks == 3 && world.Stats.Steps == 3);
        }
    }

    public static void AFrameMakesNoGarbage()
    {
        using (World world = Guarded(out WilyAgent guard))
        {
            var driver = new Driver();
            WilyKey health = world.Library.Key("health");
            foreach (WilyAction action in world.Library.Actions()) driver.Action(action, (context, call) =>
                Progress.Running);
            driver.Sensor(0, context => world.Set(guard, health, world.Stats.Steps % 2 * 100f));
            for (int frame = 0; frame < 10; frame++) driver.Update(world, 0.1);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < 1000; frame++) driver.Update(world, 0.1);
            Expect(GC.GetAllocatedBytesForCurrentThread() - before < 1000);
        }
    }

    public static void TheOverlayIsCopiedAndAReloadListsItsLosses()
    {
        using (World world = Guarded(out WilyAgent guard))
        using (Library edited = Library.FromText(Asset.Replace(", beds: list", "")))
        {
            var overlay = new Overlay();
            world.SetPose(1, new WilyVec3(), new WilyVec3(1, 0, 0));
            world.Step(1);
            overlay.Draw(world);
            Expect(overlay.Lines.Count > 0 && overlay.Labels.Any(label => label.Text.Contains("門番")) && overlay.Screen.Count > 0);
            Expect(overlay.Toggle(1) && !overlay.Toggle(0));
            overlay.Draw(world);
            Expect(overlay.Labels.Count == 0 && world.Reload(edited).Keys.Single() == "beds");
        }
    }

    public static void PerceptionIsCopied()
    {
        const string Eyes = "senses: { eyes: { sight: { radius: 10 } } }";
        using (Library library = Library.FromText(Asset + Eyes))
        using (var world = new World(library))
        {
            WilyAgent guard = world.Spawn(library.Brain("guard"), 1);
            Expect(world.Perception(guard).Shapes.Count == 0);
            world.SetSenses(guard, library.Senses("eyes"));
            for (ulong entity = 1; entity <= 3; entity++)
                world.SetPose(entity, new WilyVec3(entity, 0, 0), new WilyVec3(1, 0, 0));
            world.StepMicros(1000);
            var queries = new Queries();
            world.TakeQueries(queries);
            WilyBool[] areClear = queries.Sights.Select(query => (WilyBool)(query.Target == 2)).ToArray();
            world.AnswerSights(queries.Sights.Select(query => query.Id).ToArray(), areClear);
            world.Settle();
            Perception seen = world.Perception(guard);
            Expect(world.EntityInfo(1).Agent == guard);
            world.Dispose();
            PerceivedTarget target = seen.Targets.Single();
            Expect(target.Entity == 2 && target.Position.X == 2 && target.IsVisible && target.SenseName == "sight");
            Expect(seen.Profile == "eyes" && seen.Obscured.Single() == 3 && seen.Shapes.Single().Radius == 10);
        }
    }

    const string Diner = @"
wily: 1
keys: { coins: int, fed: bool }
actions: { work: {}, beg: {}, eat: {} }
goap:
  dine:
    goals: { sated: { want: [fed] } }
    actions:
      work: { gives: [coins += 1] }
      beg: { gives: [coins += 1], cost: 5 }
      eat: { needs: [coins >= 2], gives: [fed] }
";

    public static void APlannerGivesAPlanOrSaysWhyNot()
    {
        using (Library library = Library.FromText(Diner))
        using (var planner = new Planner())
        using (var situation = new Situation(library))
        using (Objective sated = Objective.ForGoal(library, "dine", "sated"))
        using (Objective inDebt = Objective.ForFacts(library, "dine", "coins < 0"))
        {
            situation.Set(library.Key("coins"), 1);
            Plan plan = planner.Plan(sated, situation, 10000), none = planner.Plan(inDebt, situation, 10000);
            Expect(plan.Cost == 2 && plan.Steps.Select(step => step.Name).SequenceEqual(new[] { "work", "eat" }));
            Expect(none.Result == WilyPlanResult.Unreachable && none.Unmet.Single().ValueText == "1");
            situation.Reset();
            Expect(planner.Plan(sated, situation, 10000).Cost == 3);
        }
    }

    public static void AGivenPlanIsSavedAndItsAgentIsLostWithItsBrain()
    {
        using (Library library = Library.FromText(Diner), other = Library.FromText(Asset))
        using (var world = new World(library))
        {
            WilyAgent[] diner = { world.Spawn(library.Brain("dine"), 7) };
            world.SetInts(library.Key("coins"), diner, new[] { 1 });
            world.GivePlan(diner[0], library.Brain("dine"), "sated", "beg", "eat");
            world.Step(1);
            world.TakeCommands(new Commands());
            RunningAction running = world.RunningActions(diner[0]).Single();
            Expect(running.Action == library.Action("beg") && world.IsActionEnabled(diner[0], running.Action));
            using (World copy = World.FromSave(library, world.Save(), out Restored restored))
            {
                Expect(copy.StateHash() == world.StateHash() && restored.Resume.Single().Ticket == running.Ticket);
                copy.SetBools(library.Key("fed"), diner, new WilyBool[] { true });
                Expect(copy.Get(diner[0], library.Key("fed")).Integer == 1 && copy.Settings.UnitsPerMetre == 1);
            }
            LostAgent lost = world.Reload(other).Agents.Single();
            Expect(lost.Entity == 7 && lost.Brain == "dine");
        }
    }

    public static void ARewoundWorldRepeatsItsFuture()
    {
        using (World world = Guarded(out WilyAgent guard))
        using (var checkpoint = new Checkpoint())
        {
            Throws<WilyException>(() => world.Rewind(checkpoint));
            world.Step(0.1);
            world.TakeCommands(new Commands());
            ulong before = world.StateHash();
            byte[] save = world.Save();
            world.TakeCheckpoint(checkpoint);
            world.Step(5);
            ulong after = world.StateHash();
            Expect(after != before && checkpoint.StateHash() == before && checkpoint.Save().SequenceEqual(save));
            world.Rewind(checkpoint);
            world.Step(5);
            Expect(world.StateHash() == after);
            Expect(world.RestoreCheckpoint(checkpoint).Resume.Single().Agent == guard && world.StateHash() == before);
        }
    }

    public static void TheDebuggerHoldsDescribesAndDiagnoses()
    {
        using (World world = Guarded(out WilyAgent guard))
        {
            var debugger = new Debugger(world);
            debugger.StartRing(1 << 20);
            debugger.StartLiveDiagnosis();
            WilyBreakpoint id = debugger.SetBreakpoint("guard", "patrol");
            world.Step(0.1);
            Breakpoints all = debugger.Breakpoints();
            Expect(all.Items.Single().Id == id && all.Hits.Single().Name == "門番");
            Expect(debugger.Capture(guard).Status == WilyAgentStatus.Held);
            debugger.ClearBreakpoint(id);
            debugger.Resume();
            for (int tick = 0; tick < 20; tick++)
            {
                world.Set(guard, world.Library.Key("health"), tick % 2 * 100f);
                world.Step(0.1);
                debugger.Update();
            }
            DebugRow health = debugger.Capture(guard, WilySections.Data).Rows.First();
            Expect(health.Name == "health" && health.Number == 100 && health.Node == null);

            string path = Path.Combine(folder, "ring.wlog");
            File.WriteAllBytes(path, debugger.Dump());
            foreach (Findings found in new[] { debugger.Findings(), Diagnosis.FromBytes(debugger.Dump()), Diagnosis.FromFile(path) })
                Expect(found.Items.Single().Symptom == WilySymptom.Flapping && found.Items[0].Actions.Contains("flee"));
            WilyDiagnosisSettings lenient = Diagnosis.DefaultSettings;
            lenient.FlappingReturns = 100;
            Expect(Diagnosis.FromFile(path, lenient).Items.Count == 0);
        }
    }

    public static void AHundredScriptReloadsUseOnePortAndOneLog()
    {
        ushort port = 0;
        for (int reload = 0; reload < 100; reload++)
        {
            using (World world = Guarded(out WilyAgent guard))
            {
                var debugger = new Debugger(world);
                port = debugger.Listen(port);
                if (reload % 2 == 0) debugger.StartRecording(Path.Combine(folder, "記録.wlog"));
                else debugger.StartRecording(Path.Combine(folder, "記録.wlog"), maxFileBytes: 1 << 20);
                world.Step(1);
                debugger.Update();
                Expect(debugger.Token != "" && debugger.Ask("{\"roster\": {}}").Contains("門番"));
            }
        }
    }

    public static void AnEntityGoesByItsNameUntilThatIsTakenAway()
    {
        const string hunters = "{ wily: 1, keys: { prey: entity }, actions: { hunt: { who: entity } }, "
            + "trees: { hunter: { do: hunt, with: { who: prey } } } }";
        using (Library library = Library.FromText(hunters))
        using (var world = new World(library))
        {
            WilyAgent hunter = world.Spawn(library.Brain("hunter"), 1, "hunter");
            world.Set(hunter, library.Key("prey"), WilyValue.OfEntity(7));
            Func<bool> isNamed = () => new Debugger(world).Capture(hunter).Rows.Any(row => row.Detail.Contains("鹿"));
            world.SetEntityName(7, "鹿");
            Expect(isNamed());
            world.SetEntityName(7, "");
            Expect(!isNamed());
        }
    }

    public static void TheLevelsPartsShareOneLimit()
    {
        using (World world = Guarded(out WilyAgent guard))
        {
            var lines = new WilyLevelLine[65536];
            world.SetLevelLines("壁", lines, 65535);
            world.SetLevelLines("door", lines, 1);
            Expect(Throws<WilyException>(() => world.SetLevelLines("door", lines, 2)).Message.Contains("lines"));
            world.SetLevelLines("壁", new WilyLevelLine[0]);
            world.SetLevelLines("door", lines);
        }
    }

    public static void ARefusedReloadIsInTheStatus()
    {
        using (World world = Guarded(out WilyAgent guard))
        {
            var debugger = new Debugger(world);
            debugger.ReportRefusedReload("誤字");
            Expect(debugger.Ask("\"status\"").Contains("\"refused_reload\":\"誤字\""));
        }
    }

    public static void ABacklogOfCommandsIsAnErrorAndItsRoomIsGivenBack()
    {
        const string bees = "{ wily: 1, actions: { hum: {} }, trees: { bee: { timeout: 0.1, do: hum } } }";
        using (Library library = Library.FromText(bees))
        using (var world = new World(library))
        {
            var commands = new Commands();
            for (ulong bee = 0; bee < 100; bee++) world.Spawn(library.Brain("bee"), bee, "bee");
            var refusal = Throws<WilyException>(() => { for (int frame = 0; frame < 20000; frame++) world.Step(0.1); });
            Expect(refusal.Status == WilyStatus.Refused);
            world.TakeCommands(commands);
            Expect(commands.Items.Count >= 1 << 20);
            world.Step(0.1);
            world.TakeCommands(commands);
            Expect(commands.Items.Capacity < 1000);
        }
    }

    static void Main(string[] words)
    {
        folder = words[0];
        innPath = words[1];
        Native.wily_allocator_init(out WilyAllocator allocator, (UIntPtr)sizeof(WilyAllocator)).OrThrow();
        allocator.Allocate = Marshal.GetFunctionPointerForDelegate(Allocate);
        allocator.Deallocate = Marshal.GetFunctionPointerForDelegate(Deallocate);
        Native.wily_allocator_set(&allocator).OrThrow();

        foreach (MethodInfo test in typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            Console.WriteLine(test.Name);
            OnAnotherThread(() => test.Invoke(null, null));
            // On a busy machine, the first collection after a thread has ended may not free what it held.
            Expect(SpinWait.SpinUntil(() => { Collect(); return Blocks.IsEmpty; }, 10000));
        }
    }
}
