using System;
using System.Collections.Generic;
using static Wily.Native;

namespace Wily
{
    /// <summary>A line of the overlay's text.</summary>
    public struct OverlayText
    {
        public string Text;
        public WilyColor Color;
        /// <summary>For a label, its agent's position.</summary>
        public WilyVec3 Position;
        /// <summary>How many lines of text further down the screen to draw it.</summary>
        public int Row;
    }

    /// <summary>One person's view of a world, and the three lists that it gives the game's renderer.</summary>
    public sealed unsafe class Overlay
    {
        /// <summary>The viewpoint, the selected agent and the categories.</summary>
        public WilyOverlaySettings Settings;

        public Overlay()
        {
            // A shipping build can make one, and throws only when it is drawn.
            if (!Debugger.IsSupported) return;
            wily_overlay_settings_init(out Settings, (UIntPtr)sizeof(WilyOverlaySettings)).OrThrow();
        }

        /// <summary>Segments in the world.</summary>
        public List<WilyWorldLine> Lines { get; } = new List<WilyWorldLine>();
        /// <summary>Text in the world.</summary>
        public List<OverlayText> Labels { get; } = new List<OverlayText>();
        /// <summary>Text for a corner of the screen, from the top down.</summary>
        public List<OverlayText> Screen { get; } = new List<OverlayText>();

        /// <summary>
        /// Turns a digit key's category on or off. Returns whether there is one: the digit is from 1 to 9.
        /// </summary>
        public bool Toggle(int digit)
        {
            if (digit < 1 || digit > 9) return false;
            Settings.Categories ^= (WilyCategories)(1u << (digit - 1));
            return true;
        }

        /// <summary>Refills the three lists.</summary>
        public void Draw(World world)
        {
            Lines.Clear();
            Labels.Clear();
            Screen.Clear();
            WilyOverlaySettings settings = Settings;
            using (world.Handle.Hold())
            {
                wily_overlay_draw(world.Handle, &settings, out WilyDebugDraw draw).OrThrow();
                for (int place = 0; place < (int)draw.LineCount; place++) Lines.Add(draw.Lines[place]);
                for (int place = 0; place < (int)draw.LabelCount; place++)
                {
                    WilyWorldLabel label = draw.Labels[place];
                    Labels.Add(new OverlayText
                    {
                        Text = label.Text.ToString(),
                        Color = label.Color,
                        Position = label.Position,
                        Row = (int)label.Row,
                    });
                }
                for (int place = 0; place < (int)draw.ScreenCount; place++)
                {
                    WilyScreenLine line = draw.Screen[place];
                    Screen.Add(new OverlayText { Text = line.Text.ToString(), Color = line.Color, Row = place });
                }
            }
        }
    }

    /// <summary>
    /// The debugging calls of a world, which keeps their state: disposing it closes its sockets and its log. In a
    /// shipping build they throw, with <see cref="WilyStatus.Unsupported"/>.
    /// </summary>
    public sealed unsafe class Debugger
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

        /// <summary>Listens on a loopback port, or with 0 on any free one, and returns it.</summary>
        public ushort Listen(ushort port)
        {
            wily_channel_listen(world, port, out ushort bound).OrThrow();
            return bound;
        }

        public void StopListening() => wily_channel_stop_listening(world).OrThrow();

        /// <summary>Whether clients may set breakpoints, resume agents and write keys. At first they may not.</summary>
        public void SetControl(bool granted) => wily_channel_set_control(world, granted).OrThrow();

        /// <summary>Begins a log in a new file.</summary>
        public void StartRecording(string path)
        {
            using (var texts = new TextScope()) wily_recorder_start(world, texts.Add(path), null).OrThrow();
        }

        public void StopRecording() => wily_recorder_stop(world).OrThrow();

        /// <summary>
        /// Puts any request of the channel to the world, such as for a snapshot or a breakpoint. Both are JSON.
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
