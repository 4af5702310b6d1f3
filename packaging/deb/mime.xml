<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  {% for type in file_types %}
  <mime-type type="application/x-xemo-{{ type.name }}">
    <comment>{{ type.title }}</comment>
    <icon name="xemo"/>
    <glob pattern="*{{ type.suffix }}"/>
  </mime-type>
  {% endfor %}
</mime-info>
