using System;
using System.Globalization;
using System.IO;
using System.Linq;
using Carsim;

/// <summary>For each line of cases.txt: a tune if it begins with {, or else a row to replay.</summary>
public static class Replay
{
    public static void Main()
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var car = new Car();
        for (int index = 0; index < Laws.BuiltInSurfaces.Length; index++)
        {
            var s = Laws.BuiltInSurfaces[index];
            Laws.SetSurface(car.Rig, index, s.Like, s.Grip, s.Traction, s.Rolling, s.Boost);
        }
        foreach (string line in File.ReadLines("cases.txt"))
        {
            if (line[0] == '{')
            {
                try
                {
                    car.LoadTune(line);
                }
                catch (FormatException error)
                {
                    Console.WriteLine("refused: " + error.Message);
                }
                continue;
            }
            double[] row = line.Split(' ').Select(double.Parse).ToArray();
            Laws.Replay(car.Rig, row);
            Console.WriteLine("row " + string.Join(" ", row.Select(value => value.ToString("G17"))));
        }
    }
}
