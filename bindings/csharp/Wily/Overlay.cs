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
}
