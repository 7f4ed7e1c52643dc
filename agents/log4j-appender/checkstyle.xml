<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="FileLength"><property name="max" value="300"/></module>
  <module name="LineLength"><property name="max" value="140"/></module>
  <module name="FileTabCharacter"/>
  <module name="NewlineAtEndOfFile"/>
  <module name="RegexpSingleline">
    <property name="format" value="\s$"/>
    <property name="message" value="Trailing whitespace."/>
  </module>

  <module name="TreeWalker">
    <!-- Imports and names -->
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="RedundantImport"/>
    <module name="CustomImportOrder">
      <property name="customImportOrderRules" value="STATIC###THIRD_PARTY_PACKAGE"/>
      <property name="sortImportsInGroupAlphabetically" value="true"/>
    </module>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ConstantName"/>
    <module name="ParameterName"/>
    <module name="LocalVariableName"/>

    <!-- Size -->
    <module name="MethodLength"><property name="max" value="45"/></module>
    <module name="CyclomaticComplexity"><property name="max" value="12"/></module>
    <module name="NestedIfDepth"/>
    <module name="NestedTryDepth"/>

    <!-- Likely bugs -->
    <module name="EmptyCatchBlock"/>
    <module name="EmptyStatement"/>
    <module name="EqualsAvoidNull"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="IllegalCatch"><property name="illegalClassNames" value="Throwable, Exception, Error"/></module>
    <module name="InnerAssignment"/>
    <module name="ParameterAssignment"/>
    <module name="StringLiteralEquality"/>
    <module name="UnusedLocalVariable"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="TodoComment"><property name="format" value="TODO|FIXME"/></module>

    <!-- Form -->
    <module name="FinalClass"/>
    <module name="HideUtilityClassConstructor"/>
    <module name="MissingJavadocType"/>
    <module name="OneTopLevelClass"/>
    <module name="ModifierOrder"/>
    <module name="RedundantModifier"/>
    <module name="NeedBraces"/>
    <module name="OneStatementPerLine"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="Indentation"/>
    <module name="OperatorWrap"/>
    <module name="WhitespaceAfter"/>
    <module name="WhitespaceAround"/>
    <module name="UpperEll"/>
  </module>
</module>
