"""Java, Kotlin and Scala: the names and versions of Maven artifacts."""
