// Claims, questions, lists and forgetting, with the fragments of docs/hosting-csharp.md about them.

using System;
using System.Collections.Generic;
using System.Linq;
using Wily;

static partial class Tests
{
    const ulong Player = 9, Bed = 20, Table = 21;

    static string innPath;

    static bool IsBehindWall(WilyVec3 point) => point.X < -9;

    /// <summary>One agent, whose actions write down how they start and stop.</summary>
    sealed class Inn : AgentAction, IDisposable
    {
        public readonly World World;
        public readonly WilyAgent Agent;
        public readonly Driver Driver = new Driver();
        string calls = "";

        public Inn(string brain)
        {
            using (Library library = Library.FromFiles(innPath)) World = new World(library);
            Agent = World.Spawn(World.Library.Brain(brain), 1, brain);
            Driver.OtherActions(() => this);
        }

        public void Dispose() => World.Dispose();

        /// <summary>The calls of one frame.</summary>
        public string Run()
        {
            Driver.Update(World, 0.1);
            string made = calls;
            calls = "";
            return made;
        }

        public override Progress Start(Context context, Call call)
        {
            calls += "+" + World.Library.NameOf(call.Action);
            if (call.Arguments.Count == 1 && IsBehindWall(call.Arguments[0].Vector)) calls += " behind the wall";
            return Progress.Running;
        }

        public override Progress Tick(Context context, Call call) => Progress.Running;
        public override void Stop(Context context, Call call, Ending ending) => calls += "-" + ending.Reason;
    }

    public static void TheGameClaimsSeizesAndReleases()
    {
        using (var inn = new Inn("guest"))
        {
            World world = inn.World;
            world.Set(Owner.World, world.Library.Key("bed"), WilyValue.OfEntity(Bed));
            Expect(inn.Run() == "+sleep" && !world.Claim(Player, Claim.OfEntity(Bed)));
            Holding slept = world.ClaimsOf(1).Single();
            Expect(slept.Claim.Slot == "" && slept.Claim.Entity == Bed && !slept.IsHosts && slept.Radius == null);

            bool isSeated = world.Claim(Player, Claim.OfSlot("diner").On(Table));
            world.Seize(Player, Claim.OfEntity(Bed)); // Whoever lies there stops with WilyStopReason.ClaimLost.

            Expect(isSeated && inn.Run() == "-ClaimLost+wander");
            Claim stove = Claim.OfSlot("cook").InGroup(Native.wily_group_from(4)), cover = Claim.OfSlot("cover");
            Expect(world.Claim(2, stove) && !world.Claim(3, stove) && world.Holders(stove)[0].Claim.Group == stove.Group);
            Expect(world.Claim(2, cover.At(new WilyVec3(5, 0, 0))) && world.Holdings().Length == 4);
            Holding near = world.Holders(cover.At(new WilyVec3(6, 0, 0))).Single();
            Expect(near.Holder == 2 && near.Claim.Point.Value.X == 5 && near.Claim.Entity == null && near.Radius == 2);
            Expect(world.ClaimsOf(Player).Count(each => world.Release(Player, each.Claim)) == 2 && !world.Release(Player, stove));
            Holding seat = world.Holders(Claim.OfSlot("diner").On(Table)).Single();
            Expect(seat.State == WilyHoldingState.Resting && seat.SecondsLeft == 1);
            Expect(Throws<WilyException>(() => world.Claim(1, Claim.OfSlot("dinner"))).Message.Contains("`diner`"));
            Expect(Throws<WilyException>(() => world.Claim(1, default(Claim))).Status == WilyStatus.InvalidArgument);
        }
    }

    public static void AQuestionIsAnsweredInTheFrameThatAsks()
    {
        using (var inn = new Inn("thief"))
        using (var mute = new Inn("thief"))
        {
            Driver driver = inn.Driver;
            LibraryView library = inn.World.Library;
            Expect(Throws<WilyException>(() => driver.Validate(library)).Message.Contains("`hidden`"));
            Expect(Throws<WilyException>(() => mute.Run()).Message.Contains("`hidden`"));
            driver.AnswerQuestion(library.Key("hidden"), (context, question) => IsBehindWall(question.Argument(0).Vector));
            driver.Validate(library);
            Expect(inn.Run() == "+hide behind the wall");
            FieldDeclaration stance = library.Parameters(library.Key("hidden"))[1];
            Expect(stance.Name == "stance" && stance.Type == WilyValueType.Enum && stance.Values[1] == "crouched");
        }
    }

    public static void AQuestionIsAnsweredLaterAndHandedOverAgainAfterARestore()
    {
        using (var inn = new Inn("thief"))
        {
            var pending = new List<Question>();
            inn.Driver.AnswerLater(inn.World.Library.Key("hidden"), (context, question) => pending.Add(question));
            Func<int> answerPending = () => pending.RemoveAll(each => inn.World.Answer(each.Id, IsBehindWall(each.Argument(0).Vector)));
            Expect(inn.Run() + inn.Run() == "");
            byte[] save = inn.World.Save();
            Expect(answerPending() == 4 && inn.Run() == "+hide behind the wall");
            inn.Driver.Resume(inn.World, inn.World.Restore(save));
            Expect(answerPending() == 4 && inn.Run() == "-Reloaded+hide behind the wall");
            World.FromSave(inn.World.Library, save, out Restored restored).Dispose();
            Expect(restored.Questions.Count == 4 && restored.Questions[3].Argument(1).Integer == 1);
        }
    }

    public static void AQuestionHoldsAsManyArgumentsAsAnAssetCanGive()
    {
        Func<string, string, Library> load = (parameters, arguments) => Library.FromText(
            $"{{ wily: 1, keys: {{ q: {{ type: bool, ask: {{ params: {{ {parameters} }} }} }} }}, trees: {{ t: {{ if: 'q({arguments})', wait: 1 }} }} }}");
        Throws<LoadException>(() => load("a: int, b: int, c: int, d: int, e: int", "1, 2, 3, 4, 5"));
        using (Library library = load("a: int, b: int, c: int, d: int", "1, 2, 3, 4"))
        using (var world = new World(library))
        {
            var queries = new Queries();
            WilyAgent agent = world.Spawn(library.Brain("t"), 1, "");
            world.Step(0.1);
            world.TakeQueries(queries);
            Question question = queries.Questions.Single();
            world.TakeQueries(queries);
            Expect(queries.Questions.Count == 0 && question.Agent == agent && question.Key == library.Key("q"));
            Expect(Enumerable.Range(0, 4).All(place => question.Argument(place).Integer == place + 1));
            Throws<ArgumentOutOfRangeException>(() => question.Argument(4));
        }
    }

    public static void TypedFieldsAreWrittenWholeAndOneAtATime()
    {
        using (var inn = new Inn("servant"))
        using (var situation = new Situation(inn.World.Library))
        using (var planner = new Planner())
        using (Objective earn = Objective.ForGoal(inn.World.Library, "earner", "earn"))
        using (Objective lurk = Objective.ForGoal(inn.World.Library, "lurker", "lurk"))
        {
            World world = inn.World;
            WilyAgent servant = inn.Agent;
            WilyKey jobs = world.Library.Key("jobs");
            Expect(world.Library.Fields(jobs)[1].Values[1] == "cook");

            WilyValue[] fields = { 5, WilyValue.OfEnum(1), WilyValue.OfEntity(40), new WilyVec3(1, 2, 3) };
            world.PutCandidate(servant, jobs, 32, new WilyVec3(4, 0, 0), fields);
            world.SetCandidateField(servant, jobs, 32, 0, 8); // Its first field is now 8.

            Expect(inn.Run() == "+work" && world.CandidateField(servant, jobs, 32, 0).Integer == 8);
            Expect(Throws<WilyException>(() => world.CandidateField(servant, jobs, 32, -1)).Status == WilyStatus.InvalidId);
            world.MoveCandidate(servant, jobs, 32, new WilyVec3(6, 0, 0));
            WilyCandidate[] candidates = world.List(servant, jobs);
            WilyValue[] rows = world.ListFields(servant, jobs);
            Expect(candidates.Single().Position.X == 6 && rows.Length == 5 && rows[3].Vector.Z == 3);
            Expect(world.RemoveCandidate(servant, jobs, 32) && !world.RemoveCandidate(servant, jobs, 32));
            world.SetListWithFields(servant, jobs, candidates, rows);
            Expect(world.CandidateField(servant, jobs, 32, 2).Entity == 40);
            world.SetListWithFields(servant, jobs, candidates, rows, 0, 0);
            Expect(world.List(servant, jobs).Length == 0);

            situation.SetListWithFields(jobs, candidates, rows);
            situation.SetPosition(new WilyVec3(0, 10, 0));
            situation.SetUpAxis(WilyAxis.Z);
            Expect(planner.Plan(earn, situation, 100000).Cost == 12 && planner.Plan(lurk, situation, 100000).Cost < 2);
        }
    }

    public static void AnAgentForgetsATarget()
    {
        using (var inn = new Inn("guest"))
        {
            World world = inn.World;
            world.SetSenses(inn.Agent, world.Library.Senses("nose"));
            world.SetPose(1, new WilyVec3(0, 0, 0), new WilyVec3(1, 0, 0));
            world.SetPose(Player, new WilyVec3(1, 0, 0), new WilyVec3(1, 0, 0));
            inn.Run();
            Expect(world.Forget(inn.Agent, Player) && !world.Get(inn.Agent, world.Library.Key("stranger")).IsSet);
            Expect(!world.Forget(inn.Agent, Player));
        }
    }

    public static void QuestionsEditsAndClaimsMakeNoGarbage()
    {
        using (var inn = new Inn("thief"))
        {
            World world = inn.World;
            WilyKey jobs = world.Library.Key("jobs");
            WilyValue[] fields = { 5 };
            Claim seats = Claim.OfSlot("diner");
            int answered = 0;
            inn.Driver.Action(world.Library.Action("hide"), (context, call) => Progress.Success);
            inn.Driver.AnswerQuestion(world.Library.Key("hidden"), (context, question) => ++answered > 0);
            long before = 0;
            for (int frame = 0; frame < 1100; frame++)
            {
                if (frame == 100) before = GC.GetAllocatedBytesForCurrentThread();
                world.PutCandidate(inn.Agent, jobs, 32, new WilyVec3(frame, 0, 0), fields);
                Expect(world.Seize(Player, seats.On(Table)) && world.Release(Player, seats.On(Table)));
                inn.Driver.Update(world, 0.5);
            }
            Expect(GC.GetAllocatedBytesForCurrentThread() - before < 1000 && answered > 200);
        }
    }
}
