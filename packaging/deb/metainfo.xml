<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>{{ identifier }}</id>
  <name>XEmo</name>
  <summary>{{ summary }}</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND LicenseRef-proprietary</project_license>
  <developer_name>The XEmo developers</developer_name>
  <description>
    <p>
      XEmo learns emotion from labelled speech in other languages, adapts to your own recordings, and
      analyses files and the microphone. It needs no network, and no audio leaves your computer.
    </p>
    {% for paragraph in app.notice.strip().split("\n\n") %}
    <p>{{ paragraph | e }}</p>
    {% endfor %}
  </description>
  <launchable type="desktop-id">xemo.desktop</launchable>
  <provides>
    <binary>xemo</binary>
    <binary>xemo-gui</binary>
    {% for type in file_types %}
    <mediatype>application/x-xemo-{{ type.name }}</mediatype>
    {% endfor %}
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="{{ app.version }}" date="{{ date }}"/>
  </releases>
</component>
