def greet(name: str) -> None:
    print("Hello,", name)
    print("Goodbye,", name)
