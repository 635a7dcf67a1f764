using System;
using static Wily.Native;

namespace Wily
{
    /// <summary>Facts to make true with the actions of one GOAP domain. Make it once, and plan for it often.</summary>
    public sealed unsafe class Objective : IDisposable
    {
        Objective(WilyObjectiveHandle handle) { Handle = handle; }

        /// <summary>For the calls of <see cref="Native"/>.</summary>
        public WilyObjectiveHandle Handle { get; }

        public void Dispose() => Handle.Dispose();

        public static Objective ForGoal(LibraryView library, string domain, string goal)
        {
            using (var texts = new TextScope())
            {
                wily_objective_create_for_goal(library.Handle, texts.Add(domain), texts.Add(goal),
                    out WilyObjectiveHandle made).OrThrow();
                return new Objective(made);
            }
        }

        public static Objective ForFacts(LibraryView library, string domain, params string[] facts)
        {
            using (var texts = new TextScope())
            fixed (WilyText* first = texts.Add(facts))
            {
                wily_objective_create_for_facts(library.Handle, texts.Add(domain), first, (UIntPtr)facts.Length,
                    out WilyObjectiveHandle made).OrThrow();
                return new Objective(made);
            }
        }
    }

    /// <summary>What one agent knows. At first, every key has its default.</summary>
    public sealed unsafe class Situation : IDisposable
    {
        public Situation(LibraryView library)
        {
            wily_situation_create(library.Handle, out WilySituationHandle made).OrThrow();
            Handle = made;
        }

        /// <summary>For the calls of <see cref="Native"/>.</summary>
        public WilySituationHandle Handle { get; }

        public void Dispose() => Handle.Dispose();
        public void Reset() => wily_situation_reset(Handle).OrThrow();
        public void Set(WilyKey key, WilyValue value) => wily_situation_set(Handle, key, &value).OrThrow();
        public void SetPosition(WilyVec3 position) => wily_situation_set_position(Handle, position).OrThrow();
        public void SetUnitsPerMetre(float units) => wily_situation_set_units_per_metre(Handle, units).OrThrow();
        public void SetUpAxis(WilyAxis axis) => wily_situation_set_up_axis(Handle, axis).OrThrow();

        public void SetList(WilyKey key, WilyCandidate[] candidates, int? count = null)
        {
            fixed (WilyCandidate* first = candidates)
                wily_situation_set_list(Handle, key, first, Buffers.Count(candidates, count)).OrThrow();
        }

        /// <summary>As <see cref="World.SetListWithFields"/>.</summary>
        public void SetListWithFields(WilyKey key, WilyCandidate[] candidates, WilyValue[] rows,
            int? count = null, int? valueCount = null)
        {
            UIntPtr listed = Buffers.Count(candidates, count), values = Buffers.Count(rows, valueCount);
            fixed (WilyCandidate* first = candidates)
            fixed (WilyValue* fields = rows)
                wily_situation_set_list_with_fields(Handle, key, first, listed, fields, values).OrThrow();
        }

        public void Assume(string belief, WilyAssumption assumption)
        {
            using (var texts = new TextScope()) wily_situation_assume(Handle, texts.Add(belief), assumption).OrThrow();
        }
    }

    /// <summary>Finds cheapest plans, with no world.</summary>
    public sealed class Planner : IDisposable
    {
        public Planner()
        {
            wily_planner_create(out WilyPlannerHandle made).OrThrow();
            Handle = made;
        }

        /// <summary>For the calls of <see cref="Native"/>.</summary>
        public WilyPlannerHandle Handle { get; }

        public void Dispose() => Handle.Dispose();

        /// <summary>That there is no plan is an answer, not an error.</summary>
        public Plan Plan(Objective objective, Situation situation, ulong budget)
        {
            using (Handle.Hold())
            {
                wily_planner_plan(Handle, objective.Handle, situation.Handle, budget, out WilyPlan plan).OrThrow();
                return new Plan(plan);
            }
        }
    }
}
