using System;
using System.Globalization;
using System.IO;
using Carsim;

/// <summary>
/// `Example [tune.json]` drives over a ramp at full throttle, and prints telemetry as CSV.
/// `Example check [HZ]` drives the reference traces.
/// </summary>
public static class Example
{
    private const int Hz = 60;

    public static int Main(string[] arguments)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        bool isCheck = arguments.Length > 0 && arguments[0] == "check";
        string path = arguments.Length > 0 ? arguments[0] : "tune.json";
        try
        {
            var car = new Car();
            car.LoadTune(File.ReadAllText(isCheck ? "traces/tune.json" : path));
            if (isCheck)
            {
                return Check.Passes(car, arguments.Length > 1 ? arguments[1] : "60") ? 0 : 1;
            }
            DriveOverRamp(car);
            return 0;
        }
        catch (Exception error) when (error is FormatException || error is IOException)
        {
            Console.Error.WriteLine(error.Message);
            return 2;
        }
    }

    private static void DriveOverRamp(Car car)
    {
        var world = new World();
        AddStrip(world, -20.0, 0.0, 2000.0, 0.0);
        AddStrip(world, 40.0, 0.0, 48.0, 1.5);
        World.Start(car, Hz);

        Console.WriteLine("time_s,z_m,y_m,speed_mps,gear,rpm,grounded,air_s");
        for (int step = 1; step <= 8 * Hz; step++)
        {
            car.Inputs.Throttle = 1.0;
            world.Step(car);
            if (step % (Hz / 4) == 0)
            {
                State state = car.State;
                Vec3 at = car.Body.Position;
                Console.WriteLine(
                    $"{(double)step / Hz:F2},{at.Z:F2},{at.Y:F2},{state.SpeedMps:F2},"
                    + $"{state.Gear},{state.Rpm:F0},{state.Grounded},{state.AirS:F2}"
                );
            }
        }
    }

    /// <summary>Adds a strip of ground 40 m wide, between points given by Z and height.</summary>
    private static void AddStrip(World world, double fromZ, double fromY, double toZ, double toY)
    {
        Vec3 a = new Vec3(-20.0, fromY, fromZ), b = new Vec3(20.0, fromY, fromZ);
        Vec3 c = new Vec3(20.0, toY, toZ), d = new Vec3(-20.0, toY, toZ);
        world.AddTriangle(a, c, b);
        world.AddTriangle(a, d, c);
    }
}
