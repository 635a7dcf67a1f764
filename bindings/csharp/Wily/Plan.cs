using System.Collections.Generic;

namespace Wily
{
    /// <summary>One action of a plan: a copy of a <see cref="WilyPlanStep"/>.</summary>
    public sealed class PlanStep
    {
        internal PlanStep(WilyPlanStep from)
        {
            Name = from.Name.ToString();
            Action = (int)from.Action;
            Cost = from.Cost;
            Candidate = from.HasCandidate ? from.Candidate : (ulong?)null;
        }

        public string Name { get; }
        public int Action { get; }
        public double Cost { get; }
        public ulong? Candidate { get; }
    }

    /// <summary>An action that gives an unmet fact: a copy of a <see cref="WilyProvider"/>.</summary>
    public sealed class Provider
    {
        internal Provider(WilyProvider from)
        {
            Name = from.Name.ToString();
            Action = (int)from.Action;
            Obstacle = from.Obstacle.ToString();
            UnavailableBecause = from.UnavailableBecause.ToString();
        }

        public string Name { get; }
        public int Action { get; }
        public string Obstacle { get; }
        public string UnavailableBecause { get; }
    }

    /// <summary>A wanted fact that does not hold: a copy of a <see cref="WilyUnmetFact"/>.</summary>
    public sealed unsafe class UnmetFact
    {
        internal UnmetFact(WilyUnmetFact from)
        {
            Text = from.Text.ToString();
            Value = from.Value;
            ValueText = from.ValueText.ToString();
            Providers = Buffers.Collect(from.ProviderCount, place => new Provider(from.Providers[place]));
        }

        public string Text { get; }
        public WilyValue Value { get; }
        public string ValueText { get; }
        public IReadOnlyList<Provider> Providers { get; }
    }

    /// <summary>How a search ended: a copy of a <see cref="WilyPlan"/>.</summary>
    public sealed unsafe class Plan
    {
        internal Plan(WilyPlan from)
        {
            Result = from.Result;
            Steps = Buffers.Collect(from.StepCount, place => new PlanStep(from.Steps[place]));
            Unmet = Buffers.Collect(from.UnmetCount, place => new UnmetFact(from.Unmet[place]));
            Cost = from.Cost;
            Work = from.Work;
        }

        public WilyPlanResult Result { get; }
        public IReadOnlyList<PlanStep> Steps { get; }
        public IReadOnlyList<UnmetFact> Unmet { get; }
        public double Cost { get; }
        public ulong Work { get; }
    }
}
