using System;
using static Wily.Native;

namespace Wily
{
    /// <summary>
    /// The debugging calls of a world, which keeps their state: disposing it closes its sockets and its log. In a
    /// shipping build they throw, with <see cref="WilyStatus.Unsupported"/>.
    /// </summary>
    public sealed unsafe partial class Debugger
    {
        readonly WilyWorldHandle world;

        public Debugger(World world) { this.world = world.Handle; }

        public static bool IsSupported => wily_debugger_is_supported();

        /// <summary>What a client must present. It is empty until the world listens.</summary>
        public string Token => Buffers.CopyText(
            (void* buffer, UIntPtr capacity, out UIntPtr length) =>
                wily_channel_copy_token(world, (byte*)buffer, capacity, out length));

        /// <summary>
        /// Call it once a frame, also while the game is paused, if the channel, the recorder or findings are on.
        /// </summary>
        public void Update() => wily_debugger_update(world).OrThrow();

        /// <summary>What clients and the overlay's legend call the world.</summary>
        public void SetName(string name)
        {
            using (var texts = new TextScope()) wily_debugger_set_name(world, texts.Add(name)).OrThrow();
        }

        /// <summary>Tells clients why an edit of the assets was not taken up, until the world's next reload.</summary>
        public void ReportRefusedReload(string cause)
        {
            using (var texts = new TextScope()) wily_debugger_report_refused_reload(world, texts.Add(cause)).OrThrow();
        }

        /// <summary>Listens on a loopback port, or with 0 on any free one, and returns it.</summary>
        public ushort Listen(ushort port)
        {
            wily_channel_listen(world, port, out ushort bound).OrThrow();
            return bound;
        }

        public void StopListening() => wily_channel_stop_listening(world).OrThrow();

        /// <summary>Whether clients may set breakpoints, resume agents and write keys. At first they may not.</summary>
        public void SetControl(bool granted) => wily_channel_set_control(world, granted).OrThrow();

        /// <summary>Begins a log, in place of an earlier one. Any other file, or a log in use, is refused.</summary>
        public void StartRecording(string path)
        {
            using (var texts = new TextScope()) wily_recorder_start(world, texts.Add(path), null).OrThrow();
        }

        /// <summary>The same, in a file that never grows beyond that size, and holds the latest part of the log.</summary>
        public void StartRecording(string path, long maxFileBytes)
        {
            wily_recorder_settings_init(out WilyRecorderSettings settings, (UIntPtr)sizeof(WilyRecorderSettings)).OrThrow();
            settings.MaxFileBytes = checked((ulong)maxFileBytes);
            using (var texts = new TextScope()) wily_recorder_start(world, texts.Add(path), &settings).OrThrow();
        }

        /// <summary>Begins keeping the latest part of a log in memory.</summary>
        public void StartRing(int bytes) => wily_recorder_start_ring(world, (UIntPtr)checked((uint)bytes), null).OrThrow();

        /// <summary>The ring, up to this moment, as a whole log.</summary>
        public byte[] Dump()
        {
            using (world.Hold())
            {
                wily_recorder_dump(world, out WilyBytes log).OrThrow();
                return log.ToArray();
            }
        }

        public void StopRecording() => wily_recorder_stop(world).OrThrow();

        public void StartLiveDiagnosis(WilyDiagnosisSettings? settings = null)
        {
            WilyDiagnosisSettings given = settings ?? Diagnosis.DefaultSettings;
            wily_diagnosis_start_live(world, &given).OrThrow();
        }

        public void StopLiveDiagnosis() => wily_diagnosis_stop_live(world).OrThrow();

        /// <summary>What the live diagnosis had found at the last <see cref="Update"/>.</summary>
        public Findings Findings()
        {
            using (world.Hold())
            {
                wily_diagnosis_get_live(world, out WilyFindings findings).OrThrow();
                return new Findings(findings);
            }
        }

        /// <summary>
        /// Puts any request of the channel to the world, such as for a roster or an outline. Both are JSON.
        /// </summary>
        public string Ask(string json)
        {
            using (var texts = new TextScope())
            using (world.Hold())
            {
                wily_debugger_ask(world, texts.Add(json), out WilyText reply).OrThrow();
                return reply.ToString();
            }
        }
    }
}
