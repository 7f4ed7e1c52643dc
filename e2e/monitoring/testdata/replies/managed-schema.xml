<schema name="replies" version="1.6">
  <fieldType name="string" class="solr.StrField"/>
  <fieldType name="plong" class="solr.LongPointField"/>
  <field name="id" type="string" required="true"/>
  <field name="_version_" type="plong" indexed="false" stored="false" docValues="true"/>
  <field name="sku" type="string"/>
  <uniqueKey>id</uniqueKey>
</schema>
