using System;
using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>One episode of one symptom in one agent: a copy of a <see cref="WilyFinding"/>.</summary>
    public sealed unsafe class Finding
    {
        internal Finding(WilyFinding from)
        {
            Symptom = from.Symptom;
            Agent = from.Agent;
            Entity = from.Entity;
            Name = from.Name.ToString();
            Brain = from.Brain.ToString();
            Summary = from.Summary.ToString();
            Actions = Buffers.Collect(from.ActionCount, place => from.Actions[place].ToString());
            Count = from.Count;
            FirstTick = from.FirstTick;
            LastTick = from.LastTick;
            FirstMicros = from.FirstMicros;
            LastMicros = from.LastMicros;
            IsOngoing = from.IsOngoing;
        }

        public WilySymptom Symptom { get; }
        public WilyAgent Agent { get; }
        public ulong Entity { get; }
        public string Name { get; }
        public string Brain { get; }
        public string Summary { get; }
        public IReadOnlyList<string> Actions { get; }
        public ulong Count { get; }
        public ulong FirstTick { get; }
        public ulong LastTick { get; }
        public ulong FirstMicros { get; }
        public ulong LastMicros { get; }
        public bool IsOngoing { get; }
    }

    /// <summary>Findings, and damage to the log: a copy of a <see cref="WilyFindings"/>.</summary>
    public sealed unsafe class Findings
    {
        internal Findings(WilyFindings from)
        {
            Items = Buffers.Collect(from.Count, place => new Finding(from.Items[place]));
            Damage = Buffers.Collect(from.DamageCount, place => from.Damage[place].ToString());
        }

        public IReadOnlyList<Finding> Items { get; }

        /// <summary>What they leave out: a log's damage, or how many of a running world's were dropped.</summary>
        public IReadOnlyList<string> Damage { get; }
    }

    /// <summary>Finds the agents that misbehave in a log.</summary>
    public static unsafe class Diagnosis
    {
        public static WilyDiagnosisSettings DefaultSettings
        {
            get
            {
                var size = (UIntPtr)sizeof(WilyDiagnosisSettings);
                wily_diagnosis_settings_init(out WilyDiagnosisSettings settings, size).OrThrow();
                return settings;
            }
        }

        public static Findings FromBytes(byte[] log, WilyDiagnosisSettings? settings = null)
        {
            WilyDiagnosisSettings given = settings ?? DefaultSettings;
            fixed (byte* bytes = log)
            {
                wily_diagnosis_create(bytes, Buffers.Count(log, null), &given, out WilyDiagnosisHandle made).OrThrow();
                return Take(made);
            }
        }

        public static Findings FromFile(string path, WilyDiagnosisSettings? settings = null)
        {
            WilyDiagnosisSettings given = settings ?? DefaultSettings;
            using (var texts = new TextScope())
            {
                wily_diagnosis_create_from_file(texts.Add(path), &given, out WilyDiagnosisHandle made).OrThrow();
                return Take(made);
            }
        }

        static Findings Take(WilyDiagnosisHandle diagnosis)
        {
            using (diagnosis)
            {
                wily_diagnosis_get_findings(diagnosis, out WilyFindings findings).OrThrow();
                return new Findings(findings);
            }
        }
    }
}
