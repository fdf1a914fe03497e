from django.db import migrations
from pgvector.django import VectorExtension


class Migration(migrations.Migration):
    # Does nothing on SQLite.
    operations = [VectorExtension()]
