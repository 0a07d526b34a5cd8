using System;
using System.IO;
using Carsim;

/// <summary>Prints the bytes that a drive allocates, and those of one object for comparison.</summary>
public static class Allocation
{
    public static void Main()
    {
        var car = new Car();
        var world = new World();
        car.LoadTune(File.ReadAllText("tune.json"));
        world.AddTriangle(new Vec3(-900, 0, -900), new Vec3(0, 0, 900), new Vec3(900, 0, -900));
        World.Start(car, 60.0);
        world.Step(car);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int step = 0; step < 600; step++)
        {
            car.Inputs.Throttle = 1.0;
            car.Inputs.Steer = Math.Sin(step / 30.0);
            car.Inputs.Handbrake = car.Inputs.Jump = car.Inputs.Boost = step / 60 % 2;
            world.Step(car);
        }
        long driven = GC.GetAllocatedBytesForCurrentThread();
        GC.KeepAlive(new Probe());
        long after = GC.GetAllocatedBytesForCurrentThread();
        Console.WriteLine($"{driven - before} {after - driven} {(int)car.State.DistanceM}");
    }
}
