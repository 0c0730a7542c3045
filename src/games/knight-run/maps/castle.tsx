<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="castle" tilewidth="32" tileheight="32" tilecount="32" columns="8">
 <image source="castle.png" width="256" height="128"/>
 <tile id="0" type="stone"/>
 <tile id="1" type="stone"/>
 <tile id="2" type="stone"/>
 <tile id="3" type="stone"/>
 <tile id="4" type="ledge"/>
 <tile id="5" type="ledge"/>
 <tile id="6" type="ledge"/>
 <tile id="8" type="stone"/>
 <tile id="9" type="stone"/>
 <tile id="10" type="stone"/>
 <tile id="11" type="stone"/>
 <tile id="12" type="stone"/>
 <tile id="13" type="stone"/>
 <tile id="14" type="stone"/>
 <tile id="16" type="stone"/>
 <tile id="17" type="stone"/>
 <tile id="18" type="stone"/>
 <tile id="19" type="stone"/>
 <tile id="24" type="coin"/>
 <tile id="25" type="slime"/>
 <tile id="26" type="bat"/>
 <tile id="27" type="spikes"/>
 <tile id="28" type="torch"/>
 <tile id="29" type="banner"/>
 <tile id="30" type="window"/>
 <tile id="31" type="ivy"/>
</tileset>
