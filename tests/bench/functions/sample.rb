def f_twice(n)
  2 * n
end

class Shape
  def self.f_join(glue, *parts, last: "")
    parts.join(glue) + last
  end

  def f_size
    4
  end
end
Shape.f_join("", "a")
puts f_twice(4)
