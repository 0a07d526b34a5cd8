using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Carsim;

/// <summary>Drives the reference traces again, and compares the figures with carsim's.</summary>
public static class Check
{
    public static bool Passes(Car car, string rate)
    {
        if (!double.TryParse(rate, out double hz) || !(hz >= 10.0 && hz <= 10000.0))
        {
            throw new FormatException("The rate must be from 10 to 10000 Hz.");
        }
        string[] paths = Directory.GetFiles("traces", "*.txt");
        if (paths.Length == 0)
        {
            throw new FileNotFoundException("There are no traces. Export again.");
        }
        bool passes = true;
        foreach (string path in paths.OrderBy(name => name))
        {
            var lines = File.ReadLines(path).Select(row => row.Split(' ')).ToLookup(row => row[0]);
            var figures = Drive(car, hz, word => lines[word].Select(Numbers).ToArray());
            foreach (string[] line in lines["figure"])
            {
                double expected = double.Parse(line[2]), tolerance = double.Parse(line[3]);
                bool isGood = Math.Abs(figures[line[1]] - expected) <= tolerance;
                passes &= isGood;
                Console.WriteLine(
                    $"{(isGood ? "ok" : "FAIL"),-4} {Path.GetFileNameWithoutExtension(path),-8} "
                    + $"{line[1],-14} {figures[line[1]],9:F3}, "
                    + $"expected {expected:F3} +- {tolerance:F3}"
                );
            }
        }
        return passes;
    }

    private static Dictionary<string, double> Drive(
        Car car, double hz, Func<string, double[][]> rows
    )
    {
        var world = new World();
        foreach (double[] row in rows("triangle"))
        {
            for (int corner = 0; corner < 3; corner++)
            {
                world.AddCorner(Point(row, 3 * corner), Point(row, 9 + 3 * corner));
            }
        }
        car.Body.Gravity = new Vec3(0.0, -rows("gravity")[0][0], 0.0);
        World.Start(car, hz);
        double[][] changes = rows("controls");
        double seconds = rows("seconds")[0][0];
        double topMps = 0.0, driftDeg = 0.0, airS = 0.0, heightM = 0.0;
        for (int step = 0; step + 0.5 < seconds * hz; step++)
        {
            SetInputs(car.Inputs, changes.Last(row => row[0] * hz < step + 0.5));
            world.Step(car);
            State state = car.State;
            topMps = Math.Max(topMps, state.SpeedMps);
            driftDeg = Math.Max(driftDeg, state.SpeedMps > 2.0 ? Math.Abs(state.SlipDeg) : 0.0);
            airS = Math.Max(airS, state.JumpS);
            heightM = Math.Max(heightM, car.Body.Position.Y);
        }
        double x = car.Body.Orientation[0], z = car.Body.Orientation[2];
        return new Dictionary<string, double>
        {
            ["end_error_m"] = Laws.Length(car.Body.Position - Point(rows("path").Last(), 1)),
            ["top_speed_mps"] = topMps,
            ["drift_deg"] = driftDeg,
            ["air_s"] = airS,
            ["height_m"] = heightM,
            ["upright"] = 1.0 - 2.0 * (x * x + z * z),
        };
    }

    private static void SetInputs(Inputs inputs, double[] row)
    {
        inputs.Throttle = row[1];
        inputs.Brake = row[2];
        inputs.Handbrake = row[3];
        inputs.Steer = row[4];
        inputs.AirRoll = row[5];
        inputs.AirPitch = row[6];
        inputs.AirYaw = row[7];
        inputs.Boost = row[8];
        inputs.Jump = row[9];
    }

    private static double[] Numbers(string[] line) => line.Skip(1).Select(double.Parse).ToArray();

    private static Vec3 Point(double[] row, int first) =>
        new Vec3(row[first], row[first + 1], row[first + 2]);
}
