using System;
using System.Collections.Generic;
using Carsim;

/// <summary>
/// A minimal engine to host the car: static triangles, ray casts and one moving body. Y is up. In
/// your game, your own engine replaces this class.
/// </summary>
public sealed class World : IWorld
{
    private readonly List<Vec3> corners = new List<Vec3>(), normals = new List<Vec3>();

    public void AddTriangle(Vec3 a, Vec3 b, Vec3 c)
    {
        Vec3 normal = Laws.Unit(Laws.Cross(b - a, c - a));
        AddCorner(a, normal);
        AddCorner(b, normal);
        AddCorner(c, normal);
    }

    /// <summary>Smooth normals make a low-poly ramp drive like a curve.</summary>
    public void AddCorner(Vec3 point, Vec3 normal)
    {
        corners.Add(point);
        normals.Add(normal);
    }

    /// <summary>Uses the Möller-Trumbore ray-triangle test.</summary>
    public bool CastRay(Probe probe)
    {
        Vec3 ray = probe.End - probe.Start;
        double nearest = 1.0;
        for (int index = 0; index < corners.Count; index += 3)
        {
            Vec3 a = corners[index], ab = corners[index + 1] - a, ac = corners[index + 2] - a;
            Vec3 normal = Laws.Cross(ab, ac), offset = probe.Start - a;
            double facing = -Laws.Dot(ray, normal), share = Laws.Dot(offset, normal) / facing;
            if (!(share >= 0.0 && share < nearest))
            {
                continue;
            }
            Vec3 across = Laws.Cross(offset, ray);
            double u = Laws.Dot(ac, across) / facing, v = -Laws.Dot(ab, across) / facing;
            if (u >= -1e-9 && v >= -1e-9 && u + v <= 1.0 + 1e-9)
            {
                Vec3 smooth = normals[index] * (1.0 - u - v);
                smooth += normals[index + 1] * u + normals[index + 2] * v;
                nearest = share;
                probe.Point = probe.Start + ray * share;
                probe.Normal = Laws.Unit(smooth) * Math.Sign(facing);
            }
        }
        return nearest < 1.0;
    }

    /// <summary>Places the car on the ground at the origin, facing +Z.</summary>
    public static void Start(Car car, double hz)
    {
        car.Body.Dt = 1.0 / hz;
        car.Place(Laws.Zero, new Vec3(0.0, 1.0, 0.0), new Vec3(0.0, 0.0, 1.0));
    }

    /// <summary>A real engine would also collide the hull, and set Touching.</summary>
    public void Step(Car car)
    {
        car.Step(this);
        HostBody body = car.Body;
        body.Position += body.Velocity * body.Dt;
        Laws.Rotate(body.Orientation, body.Spin * body.Dt);
    }
}
